# A clausewise rule book. This file is the whole model.
# Each rule that applies adds its points to its label, once. The label with most points wins.
# `when` takes words, "phrases", wild*cards and @lists, joined by NEAR/3, BEFORE/3, EXCEPT, NOT, AND and OR.
# `locked: true` keeps a rule through retraining, and `banned` lists terms that learning must not use.
# Comments are lost when clausewise saves the book again. Put what must last in a rule's `note`.

format: 2
tokeniser: 2
max_terms: 1500
min_precision: 0.5
temperature: 1.13
start:
  Refund_not_showing_up: -3
  activate_my_card: -2
  age_limit: -2
  apple_pay_or_google_pay: -3
  atm_support: -1
  automatic_top_up: -2
  balance_not_updated_after_bank_transfer: -1
  balance_not_updated_after_cheque_or_cash_deposit: -2
  beneficiary_not_allowed: -1
  cancel_transfer: -2
  card_about_to_expire: -3
  card_acceptance: -1
  card_arrival: -1
  card_delivery_estimate: -1
  card_linking: -3
  card_not_working: 0
  card_payment_fee_charged: -1
  card_payment_not_recognised: -1
  card_payment_wrong_exchange_rate: -2
  card_swallowed: -3
  cash_withdrawal_charge: -3
  cash_withdrawal_not_recognised: -1
  change_pin: -2
  compromised_card: -1
  contactless_not_working: -2
  country_support: -1
  declined_card_payment: -1
  declined_cash_withdrawal: -1
  declined_transfer: -1
  direct_debit_payment_not_recognised: -1
  disposable_card_limits: -3
  edit_personal_details: -3
  exchange_charge: -2
  exchange_rate: -1
  exchange_via_app: -1
  extra_charge_on_statement: -2
  failed_transfer: -1
  fiat_currency_support: -2
  get_disposable_virtual_card: -2
  get_physical_card: -1
  getting_spare_card: -2
  getting_virtual_card: -3
  lost_or_stolen_card: -1
  lost_or_stolen_phone: -2
  order_physical_card: 0
  passcode_forgotten: -3
  pending_card_payment: -2
  pending_cash_withdrawal: -1
  pending_top_up: 0
  pending_transfer: -1
  pin_blocked: -2
  receiving_money: -1
  request_refund: -2
  'reverted_card_payment?': -1
  supported_cards_and_currencies: -1
  terminate_account: -1
  top_up_by_bank_transfer_charge: -1
  top_up_by_card_charge: -2
  top_up_by_cash_or_cheque: -1
  top_up_failed: -1
  top_up_limits: -2
  top_up_reverted: -1
  topping_up_by_card: 0
  transaction_charged_twice: -2
  transfer_fee_charged: -1
  transfer_into_account: -1
  transfer_not_received_by_recipient: -1
  transfer_timing: -1
  unable_to_verify_identity: -1
  verify_my_identity: -2
  verify_source_of_funds: -1
  verify_top_up: -3
  virtual_card_not_working: -2
  visa_or_mastercard: -2
  why_verify_identity: -1
  wrong_amount_of_cash_received: -1
  wrong_exchange_rate_for_cash_withdrawal: -2
banned: []
lists:
  app_words: [app, someone, '500', remember, freez*, recogniz*, authorize, unauthorized, compromised, somebody]
  atm_words: [atm, cash*, withdraw*]
  cancel_words: [cancel*, wrong*, revert, tomorrow, stop, incorrect*, reverse]
  limit_words: [limit*, amount, maximum, many, max, number*, unlimited, often]
  received_words: [receiv*, long*, yet, still, gotten, arrive, reciev*]
  received_words_2: [receiv*, request*, gave, give, asked, less, wanted, '"app is showing"', given, enough]
  top_up_words: ['"top up"', us, '"topping up"', add, '"european bank"', ups, adding]
  twice_words: [twice, same, times, double*, multiple, two, once, second*, again]
  work_words: [work*, fail*, trying, reject*, denied, problems, unable]
rules:
  - {label: Refund_not_showing_up, points: 10, when: '(state* OR see OR "show* up" OR merchant* OR "still waiting" OR cannot) AND (refund* OR return*)'}
  - {label: Refund_not_showing_up, points: 8, when: 'refund'}
  - {label: Refund_not_showing_up, points: 6, when: '"contacted the seller"'}
  - {label: Refund_not_showing_up, points: 6, when: '"not" AND merchant*'}
  - {label: Refund_not_showing_up, points: 5, when: 'but AND refund*'}

  - {label: activate_my_card, points: 11, when: 'activat*'}
  - {label: activate_my_card, points: 6, when: 'card* AND (start OR active)'}

  - {label: age_limit, points: 9, when: 'age OR kids OR child'}
  - {label: age_limit, points: 8, when: '"how old"'}
  - {label: age_limit, points: 8, when: 'daughter OR children'}
  - {label: age_limit, points: 7, when: 'open* AND NOT verification'}

  - {label: apple_pay_or_google_pay, points: 9, when: 'apple OR google'}
  - {label: apple_pay_or_google_pay, points: 8, when: '"top up" AND (pay OR apple OR "american express")'}
  - {label: apple_pay_or_google_pay, points: 2, when: 'pay EXCEPT "to pay"'}

  - {label: atm_support, points: 8, when: '(atm OR withdraw*) AND (use OR accept*) AND NOT cash'}
  - {label: atm_support, points: 8, when: 'atms AND NOT declin*'}
  - {label: atm_support, points: 7, when: '(atm OR withdraw* OR atms) AND (where OR find* OR closest OR locations)'}
  - {label: atm_support, points: 5, when: '"mastercard atm"'}

  - {label: automatic_top_up, points: 8, when: 'auto OR automatic*'}
  - {label: automatic_top_up, points: 8, when: 'low OR intervals OR "top option" OR manual*'}
  - {label: automatic_top_up, points: 6, when: '"top up" AND (auto OR option* OR automatically OR traveling)'}

  - {label: balance_not_updated_after_bank_transfer, points: 8, when: 'transfer* AND (uk OR france OR "made a bank" OR "shown up yet" OR "show up yet")'}
  - {label: balance_not_updated_after_bank_transfer, points: 7, when: 'long* AND ("bank* transfer*" OR "transfers take")'}
  - {label: balance_not_updated_after_bank_transfer, points: 6, when: '(yet OR balance OR "show* up" OR see) AND (transferred OR bank*)'}
  - {label: balance_not_updated_after_bank_transfer, points: 5, when: '"bank* transfer*" AND NOT "top up"'}
  - {label: balance_not_updated_after_bank_transfer, points: 5, when: '"uk account"'}
  - {label: balance_not_updated_after_bank_transfer, points: 5, when: '(account* OR n''t) AND transfer* AND (made OR "showing up")'}
  - {label: balance_not_updated_after_bank_transfer, points: 5, when: 'account* AND "not" AND (transferred OR bank*)'}
  - {label: balance_not_updated_after_bank_transfer, points: 4, when: 'balance AND updated'}
  - {label: balance_not_updated_after_bank_transfer, points: 4, when: 'transfer* AND ("show* up" OR balance OR "not showing" OR arrived OR reflect)'}
  - {label: balance_not_updated_after_bank_transfer, points: 3, when: 'balance AND NOT deposit*'}

  - {label: balance_not_updated_after_cheque_or_cash_deposit, points: 8, when: '"receiv* the cash*" OR "already sent"'}
  - {label: balance_not_updated_after_cheque_or_cash_deposit, points: 6, when: '(cheque* OR balance OR week OR morning* OR gone OR post*) AND (deposit* OR put OR "check yesterday" OR already OR taking)'}
  - {label: balance_not_updated_after_cheque_or_cash_deposit, points: 6, when: 'deposit* OR cheque*'}
  - {label: balance_not_updated_after_cheque_or_cash_deposit, points: 5, when: 'cash* AND put'}
  - {label: balance_not_updated_after_cheque_or_cash_deposit, points: 5, when: 'n''t AND updat*'}
  - {label: balance_not_updated_after_cheque_or_cash_deposit, points: 4, when: '(cash* OR balance OR post*) AND (deposited OR cheque* OR check OR "deposit i made")'}

  - {label: beneficiary_not_allowed, points: 11, when: 'beneficiar* OR cryptocurrency'}
  - {label: beneficiary_not_allowed, points: 8, when: 'crypto AND NOT "top up"'}
  - {label: beneficiary_not_allowed, points: 7, when: 'account* AND transfer* AND tried'}
  - {label: beneficiary_not_allowed, points: 7, when: 'transfer* AND ("error* message*" OR allow* OR beneficiery OR didnt OR "getting error")'}
  - {label: beneficiary_not_allowed, points: 6, when: 'transfer* AND (error* OR denied OR cant OR unsuccessful)'}
  - {label: beneficiary_not_allowed, points: 5, when: '"unable to transfer"'}
  - {label: beneficiary_not_allowed, points: 5, when: '("not" OR n''t) AND message*'}

  - {label: cancel_transfer, points: 9, when: '(transfer* OR number* OR needs) AND (cancel* OR stop OR reverse*)'}
  - {label: cancel_transfer, points: 8, when: '"the wrong account"'}
  - {label: cancel_transfer, points: 7, when: '(transact* OR made OR morning* OR typo) AND @cancel_words AND NOT atm AND NOT "card* payment*"'}
  - {label: cancel_transfer, points: 3, when: '"cancel* a transact*"'}

  - {label: card_about_to_expire, points: 12, when: '(card* OR get) AND (expir* OR china)'}
  - {label: card_about_to_expire, points: 7, when: '(order* OR cost*) AND "new card*"'}
  - {label: card_about_to_expire, points: 5, when: 'card* AND replace*'}

  - {label: card_acceptance, points: 7, when: '(where OR anywhere) AND use'}
  - {label: card_acceptance, points: 6, when: 'card* AND business*'}
  - {label: card_acceptance, points: 6, when: 'card* AND where AND (accept* OR pay)'}
  - {label: card_acceptance, points: 5, when: 'card AND accept* AND NOT credit AND NOT atms'}
  - {label: card_acceptance, points: 5, when: 'card AND places'}
  - {label: card_acceptance, points: 4, when: 'card AND anywhere AND NOT pin'}
  - {label: card_acceptance, points: 4, when: 'card* AND merchant*'}

  - {label: card_arrival, points: 6, when: '"new card*" AND (arrive OR expect* OR deliver*)'}
  - {label: card_arrival, points: 6, when: '@received_words AND ("new card*" OR mail OR delivered)'}
  - {label: card_arrival, points: 6, when: 'card AND deliver*'}
  - {label: card_arrival, points: 5, when: 'card* AND (track* OR arrived)'}
  - {label: card_arrival, points: 5, when: 'card* AND week* AND NOT charged'}
  - {label: card_arrival, points: 5, when: 'tracking'}
  - {label: card_arrival, points: 4, when: 'card* AND (wait* OR ordered)'}
  - {label: card_arrival, points: 4, when: 'n''t AND "new card*"'}
  - {label: card_arrival, points: 3, when: 'card* AND mail*'}
  - {label: card_arrival, points: 3, when: 'track'}

  - {label: card_delivery_estimate, points: 8, when: 'card* AND expect'}
  - {label: card_delivery_estimate, points: 7, when: 'us AND deliver*'}
  - {label: card_delivery_estimate, points: 6, when: 'deliver* AND (specif* OR choose)'}
  - {label: card_delivery_estimate, points: 6, when: 'delivered AND NOT cards'}
  - {label: card_delivery_estimate, points: 5, when: '("how long" OR expect OR day) AND (deliver* OR arriv*)'}
  - {label: card_delivery_estimate, points: 5, when: 'card AND asap'}
  - {label: card_delivery_estimate, points: 5, when: 'card* AND "how long" AND NOT payment AND NOT cost*'}
  - {label: card_delivery_estimate, points: 5, when: 'card* AND quick*'}
  - {label: card_delivery_estimate, points: 5, when: 'card* AND soon AND NOT expir*'}
  - {label: card_delivery_estimate, points: 4, when: '"certain date"'}
  - {label: card_delivery_estimate, points: 4, when: '"specif* date*"'}
  - {label: card_delivery_estimate, points: 4, when: 'card* AND (arrive OR ship*)'}

  - {label: card_linking, points: 10, when: 'card* AND (link* OR found OR reactivat*)'}
  - {label: card_linking, points: 9, when: 'card* AND app AND NOT pay'}
  - {label: card_linking, points: 8, when: '"new card*" AND (link* OR add)'}
  - {label: card_linking, points: 7, when: 'card* AND already AND NOT payment'}
  - {label: card_linking, points: 6, when: 'card* AND re'}

  - {label: card_not_working, points: 7, when: 'card* AND (work* OR won''t) AND (anymore OR transactions)'}
  - {label: card_not_working, points: 6, when: 'card* AND ("restaurant today" OR "can''t use")'}
  - {label: card_not_working, points: 6, when: 'card* AND accept* AND transactions'}
  - {label: card_not_working, points: 6, when: 'card* AND broke*'}
  - {label: card_not_working, points: 6, when: 'work* AND physical*'}
  - {label: card_not_working, points: 5, when: 'card* AND n''t AND today'}
  - {label: card_not_working, points: 5, when: 'card* AND working AND NOT declin* AND NOT payment'}
  - {label: card_not_working, points: 4, when: 'card* AND "able to use"'}

  - {label: card_payment_fee_charged, points: 6, when: '"charg* fees"'}
  - {label: card_payment_fee_charged, points: 6, when: '(charg* OR fee OR addition*) AND ("using my card" OR payments OR "used my card")'}
  - {label: card_payment_fee_charged, points: 5, when: '(charged OR payment) AND (fee OR addition*) AND NOT cash AND NOT atm'}
  - {label: card_payment_fee_charged, points: 5, when: '(fee OR charg* OR fees) AND (payment* OR paying OR paid OR "when i used" OR pay OR future) AND NOT pending'}
  - {label: card_payment_fee_charged, points: 5, when: 'card* AND extra* AND NOT cost*'}
  - {label: card_payment_fee_charged, points: 5, when: 'charg* AND fee AND addition*'}
  - {label: card_payment_fee_charged, points: 5, when: 'fees AND no'}
  - {label: card_payment_fee_charged, points: 5, when: 'paying'}
  - {label: card_payment_fee_charged, points: 4, when: 'card* AND charged'}
  - {label: card_payment_fee_charged, points: 4, when: 'card* AND fee'}

  - {label: card_payment_not_recognised, points: 7, when: '"where this charge"'}
  - {label: card_payment_not_recognised, points: 7, when: 'card* AND n''t AND freez*'}
  - {label: card_payment_not_recognised, points: 7, when: 'card* AND recogniz*'}
  - {label: card_payment_not_recognised, points: 7, when: 'payment* AND (recogniz* OR name* OR recognise OR definitely OR unknow*)'}
  - {label: card_payment_not_recognised, points: 6, when: '"strange payment*" OR "made this payment"'}
  - {label: card_payment_not_recognised, points: 6, when: '(app OR state* OR someone) AND payment* AND NOT cancel* AND NOT declined'}
  - {label: card_payment_not_recognised, points: 6, when: 'card* AND couple* AND NOT payment'}
  - {label: card_payment_not_recognised, points: 5, when: 'charg* AND recogniz*'}
  - {label: card_payment_not_recognised, points: 5, when: 'payment* AND make* AND NOT pending'}

  - {label: card_payment_wrong_exchange_rate, points: 8, when: '(purchas* OR bought OR payment* OR bad OR official) AND (exchang* OR foreign)'}
  - {label: card_payment_wrong_exchange_rate, points: 8, when: '(rate OR applied OR think*) AND currency'}
  - {label: card_payment_wrong_exchange_rate, points: 7, when: 'ruble*'}
  - {label: card_payment_wrong_exchange_rate, points: 6, when: 'charged AND wrong*'}
  - {label: card_payment_wrong_exchange_rate, points: 6, when: 'rate AND error*'}
  - {label: card_payment_wrong_exchange_rate, points: 5, when: '(charg* OR notic*) AND exchang* AND NOT fee'}
  - {label: card_payment_wrong_exchange_rate, points: 5, when: 'exchang* AND (wrong* OR correct*)'}
  - {label: card_payment_wrong_exchange_rate, points: 4, when: '"exchange rate" AND NOT cash'}

  - {label: card_swallowed, points: 9, when: 'card* AND atm AND NOT declin* AND NOT pin'}
  - {label: card_swallowed, points: 7, when: '(atm OR inside) AND stuck'}
  - {label: card_swallowed, points: 7, when: 'card* AND machine'}
  - {label: card_swallowed, points: 6, when: 'card* AND swallow*'}

  - {label: cash_withdrawal_charge, points: 11, when: '(withdraw* OR cash* OR atm OR withdrew OR taking OR took) AND (charg* OR fee OR free OR fees) AND NOT amount AND NOT countr*'}
  - {label: cash_withdrawal_charge, points: 9, when: 'cash* AND (charged OR appear*)'}
  - {label: cash_withdrawal_charge, points: 7, when: '"using the atm"'}
  - {label: cash_withdrawal_charge, points: 6, when: 'charg* AND free'}
  - {label: cash_withdrawal_charge, points: 6, when: 'withdrawing OR "cash withdrawals"'}

  - {label: cash_withdrawal_not_recognised, points: 10, when: '(withdraw* OR cash* OR withdrew OR taking) AND @app_words'}
  - {label: cash_withdrawal_not_recognised, points: 6, when: '(see OR state*) AND withdraw*'}
  - {label: cash_withdrawal_not_recognised, points: 6, when: 'help* AND wallet'}
  - {label: cash_withdrawal_not_recognised, points: 5, when: '"made a withdraw*"'}
  - {label: cash_withdrawal_not_recognised, points: 5, when: 'out AND odd'}
  - {label: cash_withdrawal_not_recognised, points: 5, when: 'town'}
  - {label: cash_withdrawal_not_recognised, points: 4, when: '(n''t OR "not") AND "cash* withdraw*"'}
  - {label: cash_withdrawal_not_recognised, points: 4, when: '(n''t OR help*) AND (withdrawal OR withdrawl OR withdrawn)'}

  - {label: change_pin, points: 14, when: 'pin AND chang*'}
  - {label: change_pin, points: 8, when: '"new pin"'}

  - {label: compromised_card, points: 7, when: '(transactions OR were) AND stole*'}
  - {label: compromised_card, points: 6, when: '(transact* OR used OR never) AND (someone OR stole* OR "without my permission")'}
  - {label: compromised_card, points: 6, when: 'card* AND never AND stop*'}
  - {label: compromised_card, points: 5, when: 'fraud OR hacked'}
  - {label: compromised_card, points: 4, when: 'card* AND (someone OR somebody) AND NOT withdraw* AND NOT wallet'}
  - {label: compromised_card, points: 3, when: 'someone AND "using my card"'}

  - {label: contactless_not_working, points: 11, when: 'contactless'}

  - {label: country_support, points: 9, when: 'card* AND (uk OR eu)'}
  - {label: country_support, points: 7, when: 'countries OR resident*'}
  - {label: country_support, points: 5, when: 'card* AND us AND NOT credit AND NOT "top up"'}
  - {label: country_support, points: 4, when: 'live*'}

  - {label: declined_card_payment, points: 7, when: 'card* AND ("not" OR n''t) AND store*'}
  - {label: declined_card_payment, points: 6, when: '(declin* OR work* OR tried OR embarrass* OR reject*) AND (payment* OR shop OR "times to use") AND NOT pending'}
  - {label: declined_card_payment, points: 6, when: '(payment OR ok OR multiple) AND (everything OR reason OR "keep trying" OR embarrass*)'}
  - {label: declined_card_payment, points: 6, when: 'payment* AND fail*'}
  - {label: declined_card_payment, points: 5, when: 'card* AND declin* AND NOT "top up" AND NOT pending AND NOT atm'}
  - {label: declined_card_payment, points: 5, when: 'card* AND shop*'}

  - {label: declined_cash_withdrawal, points: 8, when: '(withdraw* OR cash*) AND declin*'}
  - {label: declined_cash_withdrawal, points: 7, when: '(tried OR work* OR "able to withdraw") AND (atm OR atms)'}
  - {label: declined_cash_withdrawal, points: 6, when: '"withdraw* cash*" AND NOT charged'}
  - {label: declined_cash_withdrawal, points: 6, when: 'atm AND (cancelled OR okay OR denied OR allow*)'}
  - {label: declined_cash_withdrawal, points: 6, when: 'money AND refus*'}
  - {label: declined_cash_withdrawal, points: 6, when: 'why AND atm AND NOT charged AND NOT pending'}
  - {label: declined_cash_withdrawal, points: 6, when: 'withdraw* AND can''t'}
  - {label: declined_cash_withdrawal, points: 5, when: '(n''t OR "not" OR declin*) AND (atm OR atms) AND NOT amount AND NOT cancel AND NOT deposit*'}
  - {label: declined_cash_withdrawal, points: 4, when: '"unable to withdraw*" OR "take out cash"'}
  - {label: declined_cash_withdrawal, points: 4, when: 'cash* AND tried'}
  - {label: declined_cash_withdrawal, points: 4, when: 'get AND cash* AND atm'}

  - {label: declined_transfer, points: 10, when: 'transfers AND details'}
  - {label: declined_transfer, points: 8, when: '(transfer* OR making) AND (declin* OR unsupported)'}
  - {label: declined_transfer, points: 8, when: 'declin* AND (transfers OR message OR buy OR same OR online)'}

  - {label: direct_debit_payment_not_recognised, points: 12, when: '(app OR transaction) AND (debit* OR "payment showing" OR reimburse*)'}
  - {label: direct_debit_payment_not_recognised, points: 10, when: '(transact* OR state* OR recogniz*) AND (debit* OR disput* OR authoriz* OR "see who")'}
  - {label: direct_debit_payment_not_recognised, points: 7, when: 'make* AND back'}
  - {label: direct_debit_payment_not_recognised, points: 7, when: 'n''t AND "weeks ago"'}
  - {label: direct_debit_payment_not_recognised, points: 6, when: '(debit* OR payment*) AND (direct* OR disput* OR track* OR "app is showing")'}
  - {label: direct_debit_payment_not_recognised, points: 5, when: 'approve'}
  - {label: direct_debit_payment_not_recognised, points: 5, when: 'debit*'}

  - {label: disposable_card_limits, points: 11, when: '("dispos* card*" OR "virtual card*") AND (limit* OR many OR restrictions OR "number of transactions")'}
  - {label: disposable_card_limits, points: 9, when: 'card* AND disposable'}
  - {label: disposable_card_limits, points: 6, when: 'card* AND day'}

  - {label: edit_personal_details, points: 8, when: 'address* OR edit*'}
  - {label: edit_personal_details, points: 8, when: 'modif* OR "need to update"'}
  - {label: edit_personal_details, points: 6, when: '(chang* OR edit* OR update) AND (details OR address* OR information OR adress)'}
  - {label: edit_personal_details, points: 6, when: 'name* OR "phone number"'}
  - {label: edit_personal_details, points: 4, when: 'change AND NOT pin'}
  - {label: edit_personal_details, points: 4, when: 'details'}
  - {label: edit_personal_details, points: 3, when: 'person*'}

  - {label: exchange_charge, points: 9, when: 'exchange AND "how much"'}
  - {label: exchange_charge, points: 8, when: '(fee OR charge OR cost* OR fees OR charges) AND (exchang* OR foreign)'}
  - {label: exchange_charge, points: 7, when: 'exchanging OR discount*'}
  - {label: exchange_charge, points: 6, when: 'exchang* AND (discount* OR "foreign currencies" OR "pay extra")'}
  - {label: exchange_charge, points: 6, when: 'exchang* AND pay'}
  - {label: exchange_charge, points: 4, when: 'exchang* AND (currency OR "foreign currenc*")'}

  - {label: exchange_rate, points: 9, when: 'exchang* AND (rates OR know*) AND NOT currenc*'}
  - {label: exchange_rate, points: 8, when: '(what OR how) AND "exchange rate"'}

  - {label: exchange_via_app, points: 6, when: '(app OR gbp OR chang* OR exchanged OR instead OR convert*) AND (currenc* OR usd OR aud)'}
  - {label: exchange_via_app, points: 6, when: 'exchang* AND types'}
  - {label: exchange_via_app, points: 5, when: '(how OR possibl*) AND exchang* AND currenc*'}
  - {label: exchange_via_app, points: 4, when: 'exchang* AND app AND NOT crypto'}
  - {label: exchange_via_app, points: 4, when: 'gbp OR "exchange currencies"'}

  - {label: extra_charge_on_statement, points: 10, when: '(extra* OR pending) AND (state* OR strange)'}
  - {label: extra_charge_on_statement, points: 9, when: 'pound'}
  - {label: extra_charge_on_statement, points: 7, when: '(charg* OR fee) AND (1 OR state* OR "extra pound" OR purchased OR dollar OR small)'}
  - {label: extra_charge_on_statement, points: 6, when: '1'}
  - {label: extra_charge_on_statement, points: 5, when: 'why AND charge AND extra*'}

  - {label: failed_transfer, points: 8, when: 'mortgage OR 5'}
  - {label: failed_transfer, points: 6, when: 'transfer AND (tried OR work OR "find* out")'}
  - {label: failed_transfer, points: 6, when: 'transfer* AND (fail* OR standard OR "keep* getting reject*" OR "keep* reject*" OR every)'}
  - {label: failed_transfer, points: 5, when: 'transfer* AND (keep* OR trying) AND NOT message* AND NOT details'}
  - {label: failed_transfer, points: 5, when: 'why AND "make a transfer"'}
  - {label: failed_transfer, points: 5, when: 'why AND (transfer* OR send*) AND (fail* OR reject* OR complete OR unable)'}

  - {label: fiat_currency_support, points: 9, when: '"fiat currenc*" OR eur OR "multiple currenc*"'}
  - {label: fiat_currency_support, points: 7, when: 'currenc* AND many'}
  - {label: fiat_currency_support, points: 7, when: 'exchang* AND (hold* OR accept*)'}
  - {label: fiat_currency_support, points: 6, when: '(what OR support*) AND currencies AND NOT cards AND NOT "top up"'}
  - {label: fiat_currency_support, points: 6, when: 'currenc* AND (hold* OR support* OR which)'}
  - {label: fiat_currency_support, points: 5, when: 'currency AND types'}
  - {label: fiat_currency_support, points: 5, when: 'hold*'}

  - {label: get_disposable_virtual_card, points: 8, when: 'card* AND disposable AND NOT limit* AND NOT maximum AND NOT amount'}
  - {label: get_disposable_virtual_card, points: 4, when: 'card* AND how AND disposable'}
  - {label: get_disposable_virtual_card, points: 2, when: '"virtual card*" AND disposable'}

  - {label: get_physical_card, points: 8, when: '(yet OR wait* OR sent) AND pin'}
  - {label: get_physical_card, points: 7, when: '(where OR find* OR locat* OR anywhere OR separate* OR deliver*) AND pin'}
  - {label: get_physical_card, points: 6, when: '"receiv* my pin"'}
  - {label: get_physical_card, points: 6, when: '(card OR get) AND pin'}

  - {label: getting_spare_card, points: 10, when: '(more OR extra* OR addition* OR allowed) AND cards AND NOT disposable'}
  - {label: getting_spare_card, points: 10, when: 'card* AND daughter*'}
  - {label: getting_spare_card, points: 8, when: 'card* AND another'}
  - {label: getting_spare_card, points: 8, when: 'card* AND second* AND NOT payment'}
  - {label: getting_spare_card, points: 7, when: 'card* AND (addition* OR spare)'}
  - {label: getting_spare_card, points: 6, when: 'how AND cards AND NOT disposable'}
  - {label: getting_spare_card, points: 4, when: 'card* AND more'}
  - {label: getting_spare_card, points: 4, when: 'card* AND send*'}

  - {label: getting_virtual_card, points: 10, when: '"virtual cards" AND NOT disposable'}
  - {label: getting_virtual_card, points: 8, when: '"virtual card" EXCEPT "disposable virtual card"'}

  - {label: lost_or_stolen_card, points: 6, when: 'card* AND missing'}
  - {label: lost_or_stolen_card, points: 6, when: 'card* AND stole*'}
  - {label: lost_or_stolen_card, points: 5, when: 'card* AND lost AND NOT found AND NOT reactivat*'}

  - {label: lost_or_stolen_phone, points: 8, when: '(phone OR app OR yesterday*) AND (stolen OR lost)'}
  - {label: lost_or_stolen_phone, points: 7, when: 'mugged OR "access the app"'}
  - {label: lost_or_stolen_phone, points: 7, when: 'phone'}
  - {label: lost_or_stolen_phone, points: 5, when: '(app OR phone) AND (use OR cannot)'}

  - {label: order_physical_card, points: 6, when: 'card* AND (real OR own)'}
  - {label: order_physical_card, points: 5, when: '"physical card"'}
  - {label: order_physical_card, points: 5, when: 'card* AND actual'}
  - {label: order_physical_card, points: 5, when: 'cards AND deliver*'}
  - {label: order_physical_card, points: 5, when: 'where AND (cards OR deliver*)'}
  - {label: order_physical_card, points: 4, when: 'cost* AND "physical* card*"'}

  - {label: passcode_forgotten, points: 10, when: 'code AND NOT verif*'}
  - {label: passcode_forgotten, points: 10, when: 'passcode OR password'}

  - {label: pending_card_payment, points: 8, when: '(payment* OR purchas*) AND (pending OR long* OR clear OR processed) AND NOT charged AND NOT second'}
  - {label: pending_card_payment, points: 8, when: 'payment* AND (yet OR gone OR waiting) AND NOT item'}
  - {label: pending_card_payment, points: 7, when: 'card* AND pending AND NOT second'}
  - {label: pending_card_payment, points: 6, when: 'pending AND (showing OR mean*)'}

  - {label: pending_cash_withdrawal, points: 10, when: '(withdraw* OR atm) AND (pending OR deposit* OR taking)'}
  - {label: pending_cash_withdrawal, points: 9, when: '(cash* OR atm) AND (pending OR still OR show OR progress) AND NOT deposit*'}
  - {label: pending_cash_withdrawal, points: 8, when: 'atm AND declined'}
  - {label: pending_cash_withdrawal, points: 8, when: 'cash* AND long*'}
  - {label: pending_cash_withdrawal, points: 7, when: '(show* OR progress) AND (withdrawal OR machine*)'}
  - {label: pending_cash_withdrawal, points: 6, when: '(pending OR waiting) AND withdraw*'}
  - {label: pending_cash_withdrawal, points: 4, when: 'progress'}

  - {label: pending_top_up, points: 8, when: '("top up" OR "topping up" OR "topped up") AND (pending OR says)'}
  - {label: pending_top_up, points: 6, when: '(pending OR long* OR wait* OR yet OR taking) AND ("top up" OR ups)'}
  - {label: pending_top_up, points: 6, when: 'n''t AND topped'}
  - {label: pending_top_up, points: 5, when: '"top up" AND (gone OR complet* OR finish* OR instant)'}
  - {label: pending_top_up, points: 3, when: 'hour'}

  - {label: pending_transfer, points: 9, when: 'transfer AND "how long" AND wait'}
  - {label: pending_transfer, points: 9, when: 'transfer* AND pending'}
  - {label: pending_transfer, points: 8, when: '"eu transfer*"'}
  - {label: pending_transfer, points: 8, when: 'transfer* AND (2018 OR "correct account details" OR confirm*)'}
  - {label: pending_transfer, points: 6, when: 'transaction AND post*'}
  - {label: pending_transfer, points: 5, when: '(transfer OR says) AND money AND (long* OR yet OR wait*)'}
  - {label: pending_transfer, points: 4, when: 'transfer* AND (still OR waiting OR confirm*)'}

  - {label: pin_blocked, points: 9, when: 'unblock* OR "forgot my pin" OR drunk*'}
  - {label: pin_blocked, points: 7, when: 'pin AND (unblock* OR (many EXCEPT "how many") OR block* OR enter* OR unlock* OR tries OR exceed*)'}
  - {label: pin_blocked, points: 6, when: 'block* AND NOT stole*'}
  - {label: pin_blocked, points: 6, when: 'help* AND pin'}
  - {label: pin_blocked, points: 5, when: 'pin AND (unblock* OR "too many" OR number* OR unlock* OR exceed* OR reset*) AND NOT change'}

  - {label: receiving_money, points: 9, when: 'salary OR employ* OR "paid in gbp"'}
  - {label: receiving_money, points: 7, when: 'transfer* AND currenc*'}
  - {label: receiving_money, points: 6, when: '(money OR send) AND friend AND NOT transfers'}
  - {label: receiving_money, points: 5, when: '"send* me money"'}
  - {label: receiving_money, points: 5, when: 'currenc* AND (another OR gbp)'}

  - {label: request_refund, points: 9, when: '"get a refund" OR "want a refund" OR "refund back"'}
  - {label: request_refund, points: 8, when: '(need* OR process*) AND refund*'}
  - {label: request_refund, points: 8, when: '(refund* OR purchas* OR order* OR received) AND (cancel* OR give OR return OR package OR request)'}
  - {label: request_refund, points: 7, when: '(refund* OR cancel* OR back OR return) AND (bought OR order* OR policy OR decided)'}
  - {label: request_refund, points: 6, when: '(refund* OR purchas*) AND like'}
  - {label: request_refund, points: 6, when: 'item* AND NOT charged AND NOT rate'}
  - {label: request_refund, points: 6, when: 'product*'}
  - {label: request_refund, points: 4, when: '(refund* OR return) AND (item* OR product* OR policy OR request OR full)'}
  - {label: request_refund, points: 4, when: 'refund* AND purchas*'}

  - {label: 'reverted_card_payment?', points: 8, when: '(back OR seller* OR bought) AND (already OR come* OR returned OR "buy something online")'}
  - {label: 'reverted_card_payment?', points: 7, when: '(payment* OR came) AND (revert* OR cancelled OR back OR returned)'}
  - {label: 'reverted_card_payment?', points: 6, when: '(payment* OR purchas*) AND (weeks OR issue OR "already received")'}
  - {label: 'reverted_card_payment?', points: 5, when: 'account* AND (back OR deducted) AND seller*'}
  - {label: 'reverted_card_payment?', points: 5, when: 'card* AND payment* AND think*'}
  - {label: 'reverted_card_payment?', points: 5, when: 'card* AND revert*'}
  - {label: 'reverted_card_payment?', points: 5, when: 'payment* AND (revert* OR cancel* OR week* OR merchant*)'}

  - {label: supported_cards_and_currencies, points: 8, when: '(us OR support*) AND "credit* card*"'}
  - {label: supported_cards_and_currencies, points: 8, when: 'account* AND "american express"'}
  - {label: supported_cards_and_currencies, points: 6, when: '(card* OR add OR adding OR accepted) AND (currenc* OR "american express" OR support)'}
  - {label: supported_cards_and_currencies, points: 6, when: '(currenc* OR cards) AND accept*'}
  - {label: supported_cards_and_currencies, points: 6, when: 'card* AND accept AND NOT businesses AND NOT atms'}
  - {label: supported_cards_and_currencies, points: 6, when: 'use AND (add OR currency)'}
  - {label: supported_cards_and_currencies, points: 5, when: '"top up" AND (currency OR methods)'}
  - {label: supported_cards_and_currencies, points: 5, when: '"which currenc*" OR "add funds"'}
  - {label: supported_cards_and_currencies, points: 5, when: 'what AND (currenc* OR cards) AND use'}
  - {label: supported_cards_and_currencies, points: 3, when: 'card* AND support*'}

  - {label: terminate_account, points: 10, when: 'account* AND (delete* OR clos* OR terminat*)'}
  - {label: terminate_account, points: 6, when: 'account* AND (services OR shut)'}

  - {label: top_up_by_bank_transfer_charge, points: 12, when: '(charg* OR fee OR cost* OR "how much") AND ("sepa transfer*" OR receiving OR "bank* transfer*")'}
  - {label: top_up_by_bank_transfer_charge, points: 8, when: 'charge AND transfers'}
  - {label: top_up_by_bank_transfer_charge, points: 8, when: 'transfer* AND (swift OR off)'}
  - {label: top_up_by_bank_transfer_charge, points: 7, when: '(transfer OR receiv*) AND (cost OR fees)'}
  - {label: top_up_by_bank_transfer_charge, points: 6, when: 'transfer AND charg* AND NOT fee'}
  - {label: top_up_by_bank_transfer_charge, points: 5, when: '"sepa transfer*"'}
  - {label: top_up_by_bank_transfer_charge, points: 4, when: 'transfer AND "topping up"'}
  - {label: top_up_by_bank_transfer_charge, points: 3, when: 'transfer* AND "how much"'}

  - {label: top_up_by_card_charge, points: 9, when: 'card* AND (charg* OR us OR fees) AND ("top up" OR "topping up")'}
  - {label: top_up_by_card_charge, points: 7, when: 'card* AND international*'}
  - {label: top_up_by_card_charge, points: 6, when: '@top_up_words AND (charg* OR fees OR fee OR cost* OR free)'}
  - {label: top_up_by_card_charge, points: 4, when: 'card* AND topping'}

  - {label: top_up_by_cash_or_cheque, points: 10, when: '"top up" AND (cash* OR check)'}
  - {label: top_up_by_cash_or_cheque, points: 6, when: 'check AND deposit AND NOT cash'}
  - {label: top_up_by_cash_or_cheque, points: 6, when: 'cheque* AND NOT deposited'}
  - {label: top_up_by_cash_or_cheque, points: 5, when: '"top up" AND accept* AND NOT currenc*'}
  - {label: top_up_by_cash_or_cheque, points: 5, when: '("top up" OR add) AND (cheque* OR cash* OR "send a check")'}

  - {label: top_up_failed, points: 7, when: '(why OR "not") AND "credit* card*"'}
  - {label: top_up_failed, points: 6, when: '("top up" OR "topped up") AND @work_words AND NOT crypto AND NOT apple'}
  - {label: top_up_failed, points: 5, when: '"top up" AND (but OR look*) AND NOT pending'}
  - {label: top_up_failed, points: 5, when: '("top up" OR "credit* card*") AND (declin* OR fail* OR worked OR "days ago")'}
  - {label: top_up_failed, points: 5, when: 'alternative*'}
  - {label: top_up_failed, points: 5, when: 'why AND topup'}

  - {label: top_up_limits, points: 10, when: '("top up" OR ups OR "topping up") AND @limit_words AND NOT auto'}
  - {label: top_up_limits, points: 8, when: '"top up" AND "how much" AND NOT cost*'}
  - {label: top_up_limits, points: 5, when: 'limit AND NOT disposable'}

  - {label: top_up_reverted, points: 7, when: '("top up" OR topup OR "topped up") AND (revert* OR cancel* OR system* OR returned OR glitch)'}
  - {label: top_up_reverted, points: 6, when: '(just OR why) AND money AND ("top up" OR "topped up")'}
  - {label: top_up_reverted, points: 5, when: 'money AND ("topped up" OR topup)'}
  - {label: top_up_reverted, points: 4, when: '("top up" OR "topped up") AND (revert* OR crypto OR went OR "what happened")'}
  - {label: top_up_reverted, points: 4, when: 'cancellation'}
  - {label: top_up_reverted, points: 4, when: 'money AND (crypto OR "what happened")'}
  - {label: top_up_reverted, points: 4, when: 'money AND gone'}
  - {label: top_up_reverted, points: 4, when: 'vanished'}
  - {label: top_up_reverted, points: 3, when: 'disappear*'}

  - {label: topping_up_by_card, points: 7, when: '("top up" OR add OR "topped up") AND (friend* OR people)'}
  - {label: topping_up_by_card, points: 6, when: '"top up" AND wallet'}
  - {label: topping_up_by_card, points: 6, when: 'card* AND money AND "top up"'}
  - {label: topping_up_by_card, points: 5, when: '"top up" AND else'}
  - {label: topping_up_by_card, points: 5, when: 'account* AND "topped up"'}
  - {label: topping_up_by_card, points: 5, when: 'card* AND transfer*'}
  - {label: topping_up_by_card, points: 5, when: 'tried AND disappear*'}
  - {label: topping_up_by_card, points: 4, when: '"top up" AND see'}
  - {label: topping_up_by_card, points: 4, when: 'card* AND "top up using"'}

  - {label: transaction_charged_twice, points: 9, when: '(charg* OR transact*) AND @twice_words'}
  - {label: transaction_charged_twice, points: 9, when: 'twice'}
  - {label: transaction_charged_twice, points: 8, when: 'duplicate*'}
  - {label: transaction_charged_twice, points: 6, when: 'double* EXCEPT "double* check*"'}
  - {label: transaction_charged_twice, points: 5, when: 'once'}

  - {label: transfer_fee_charged, points: 12, when: '(charg* OR fees) AND (transferring OR abroad OR manage OR overseas OR country) AND NOT exchange'}
  - {label: transfer_fee_charged, points: 11, when: '(transfer* OR expect* OR another) AND (extra* OR "charg* a fee" OR free OR receiver OR "right amount" OR difference)'}
  - {label: transfer_fee_charged, points: 7, when: '(transfer* OR unexpected*) AND (fee OR charg* OR addition* OR fees) AND NOT "top up"'}
  - {label: transfer_fee_charged, points: 6, when: '"receiv* the full"'}

  - {label: transfer_into_account, points: 6, when: 'bank* AND ("transfer* money" OR "transfer* fund*")'}
  - {label: transfer_into_account, points: 5, when: '(account* OR how) AND "bank* transfer*"'}
  - {label: transfer_into_account, points: 5, when: '(how OR want*) AND account* AND transfer*'}
  - {label: transfer_into_account, points: 5, when: 'account* AND "transfer* money"'}
  - {label: transfer_into_account, points: 5, when: 'account* AND transferring'}
  - {label: transfer_into_account, points: 4, when: '"transfer process"'}
  - {label: transfer_into_account, points: 4, when: 'account* AND bank*'}
  - {label: transfer_into_account, points: 4, when: 'account* AND move'}

  - {label: transfer_not_received_by_recipient, points: 8, when: 'recipient* OR retailer*'}
  - {label: transfer_not_received_by_recipient, points: 8, when: 'transfer AND (day OR arrived OR "couple days ago")'}
  - {label: transfer_not_received_by_recipient, points: 7, when: '"country transfer"'}
  - {label: transfer_not_received_by_recipient, points: 7, when: '(sent OR receiv* OR friend* OR transaction) AND (person OR she OR side)'}
  - {label: transfer_not_received_by_recipient, points: 7, when: 'landlord'}
  - {label: transfer_not_received_by_recipient, points: 7, when: 'transfer* AND (friend OR within OR arrive OR "new landlord")'}
  - {label: transfer_not_received_by_recipient, points: 6, when: '(transaction OR sent OR receiv* OR transferred) AND (friend* OR arriv* OR complet* OR recipient* OR wait*)'}
  - {label: transfer_not_received_by_recipient, points: 6, when: 'n''t AND sent'}
  - {label: transfer_not_received_by_recipient, points: 6, when: 'transaction AND (friend* OR received)'}
  - {label: transfer_not_received_by_recipient, points: 5, when: '"not" AND (yet OR "days ago") AND transferred'}
  - {label: transfer_not_received_by_recipient, points: 5, when: 'transaction AND "how long"'}

  - {label: transfer_timing, points: 11, when: 'transfer* AND (china OR europe OR us OR estimated)'}
  - {label: transfer_timing, points: 6, when: '"wait time" OR "european transfer*"'}
  - {label: transfer_timing, points: 6, when: 'account* AND transfer* AND when'}
  - {label: transfer_timing, points: 5, when: '(transfer OR europe) AND ("how long" OR expect OR fast*) AND NOT pending'}
  - {label: transfer_timing, points: 5, when: 'account* AND money AND "how long"'}
  - {label: transfer_timing, points: 4, when: 'transfer* AND (wait OR reach* OR until)'}
  - {label: transfer_timing, points: 3, when: 'reach'}

  - {label: unable_to_verify_identity, points: 9, when: 'verif* AND (fail* OR unable OR problem*)'}
  - {label: unable_to_verify_identity, points: 7, when: 'identity AND (having OR provid*)'}
  - {label: unable_to_verify_identity, points: 6, when: '"not" AND verify'}
  - {label: unable_to_verify_identity, points: 6, when: '"prove my identity"'}
  - {label: unable_to_verify_identity, points: 6, when: '(id OR app OR take OR identif*) AND (verif* OR "having trouble")'}
  - {label: unable_to_verify_identity, points: 6, when: '(n''t OR help*) AND identity'}
  - {label: unable_to_verify_identity, points: 5, when: 'identity AND verified'}
  - {label: unable_to_verify_identity, points: 5, when: 'proving'}

  - {label: verify_my_identity, points: 7, when: 'document*'}
  - {label: verify_my_identity, points: 7, when: 'what AND verification'}
  - {label: verify_my_identity, points: 6, when: 'prove AND NOT identity'}
  - {label: verify_my_identity, points: 5, when: '(what OR how) AND (identity OR id)'}
  - {label: verify_my_identity, points: 5, when: 'identity AND (verify OR checks OR validat* OR "check* process*")'}
  - {label: verify_my_identity, points: 2, when: '"identity check*"'}

  - {label: verify_source_of_funds, points: 7, when: 'where AND (come* OR "funds came" OR source*)'}
  - {label: verify_source_of_funds, points: 6, when: '"see where"'}
  - {label: verify_source_of_funds, points: 6, when: '(where OR source* OR verif*) AND (fund* OR came OR "available cash")'}
  - {label: verify_source_of_funds, points: 6, when: 'source*'}

  - {label: verify_top_up, points: 12, when: '("top up" OR ups) AND verif*'}
  - {label: verify_top_up, points: 10, when: '(verif* OR "top up") AND code'}
  - {label: verify_top_up, points: 8, when: '"top up" AND (code OR authenticat*)'}
  - {label: verify_top_up, points: 7, when: '"verification process"'}
  - {label: verify_top_up, points: 6, when: 'card AND verif*'}

  - {label: virtual_card_not_working, points: 12, when: '(work* OR reject*) AND ("virtual card*" OR disposable)'}
  - {label: virtual_card_not_working, points: 8, when: 'can''t AND "virtual card*"'}

  - {label: visa_or_mastercard, points: 10, when: 'visa'}
  - {label: visa_or_mastercard, points: 7, when: 'choose AND NOT deliver*'}
  - {label: visa_or_mastercard, points: 7, when: 'mastercard* AND NOT atm'}
  - {label: visa_or_mastercard, points: 5, when: 'prefer*'}

  - {label: why_verify_identity, points: 7, when: '"identity details" OR "identif* details"'}
  - {label: why_verify_identity, points: 7, when: 'identity AND (reason* OR inform*)'}
  - {label: why_verify_identity, points: 7, when: 'use AND (verif* OR identif*)'}
  - {label: why_verify_identity, points: 6, when: '(account* OR want) AND verif*'}
  - {label: why_verify_identity, points: 6, when: '(identity OR identif*) AND (requir* OR important)'}
  - {label: why_verify_identity, points: 6, when: 'why AND (identity OR identif*)'}
  - {label: why_verify_identity, points: 5, when: '(verification OR check) AND identity'}
  - {label: why_verify_identity, points: 5, when: 'asking'}
  - {label: why_verify_identity, points: 5, when: 'need* AND id'}

  - {label: wrong_amount_of_cash_received, points: 6, when: '(app OR incorrect*) AND atm'}
  - {label: wrong_amount_of_cash_received, points: 6, when: '@atm_words AND @received_words_2 AND NOT fee'}
  - {label: wrong_amount_of_cash_received, points: 6, when: '100'}
  - {label: wrong_amount_of_cash_received, points: 5, when: '(amount OR wrong* OR less OR wanted) AND atm'}
  - {label: wrong_amount_of_cash_received, points: 5, when: '@atm_words AND (amount OR only)'}
  - {label: wrong_amount_of_cash_received, points: 5, when: '(only OR asked) AND NOT credit'}
  - {label: wrong_amount_of_cash_received, points: 5, when: 'money AND amount'}
  - {label: wrong_amount_of_cash_received, points: 4, when: 'wrong* AND amount'}

  - {label: wrong_exchange_rate_for_cash_withdrawal, points: 14, when: '(withdraw* OR atm OR atms OR thought*) AND (exchang* OR currenc* OR overcharged OR travel*)'}
  - {label: wrong_exchange_rate_for_cash_withdrawal, points: 12, when: '@atm_words AND (rate OR exchang* OR holiday* OR abroad OR countr* OR overseas)'}
  - {label: wrong_exchange_rate_for_cash_withdrawal, points: 9, when: '"exchang* rate*" AND (think* OR believe*)'}
  - {label: wrong_exchange_rate_for_cash_withdrawal, points: 9, when: '"exchang* rate*" AND expect*'}
  - {label: wrong_exchange_rate_for_cash_withdrawal, points: 8, when: '"exchang* rate*" AND wrong* AND NOT charged'}
  - {label: wrong_exchange_rate_for_cash_withdrawal, points: 6, when: '(when OR withdraw*) AND (exchang* OR countr*)'}
  - {label: wrong_exchange_rate_for_cash_withdrawal, points: 6, when: 'exchang* AND receiv*'}
  - {label: wrong_exchange_rate_for_cash_withdrawal, points: 1, when: 'holiday*'}
