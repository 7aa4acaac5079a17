# A clausewise rule book. This file is the whole model.
# Each rule that applies adds its points to its label, once. The label with most points wins.
# `when` takes words, "phrases", wild*cards and @lists, joined by NEAR/3, BEFORE/3, EXCEPT, NOT, AND and OR.
# `locked: true` keeps a rule through retraining, and `banned` lists terms that learning must not use.
# Comments are lost when clausewise saves the book again. Put what must last in a rule's `note`.

format: 2
tokeniser: 2
max_terms: 1500
min_precision: 0.5
temperature: 1.18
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
  lost_or_stolen_phone: -3
  order_physical_card: 0
  passcode_forgotten: -3
  pending_card_payment: -2
  pending_cash_withdrawal: -2
  pending_top_up: 0
  pending_transfer: 0
  pin_blocked: -2
  receiving_money: -1
  request_refund: -1
  'reverted_card_payment?': -1
  supported_cards_and_currencies: -1
  terminate_account: -1
  top_up_by_bank_transfer_charge: -1
  top_up_by_card_charge: -2
  top_up_by_cash_or_cheque: -1
  top_up_failed: 0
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
  verify_source_of_funds: -2
  verify_top_up: -3
  virtual_card_not_working: -2
  visa_or_mastercard: -2
  why_verify_identity: -1
  wrong_amount_of_cash_received: -1
  wrong_exchange_rate_for_cash_withdrawal: -2
banned: []
lists:
  app_words: [app, recogniz*, state*, access*, name*, recognise, strange, definitely, unknow*]
  app_words_2: [app, someone, wallet, remember, freez*, recogniz*, authorize, unauthorized, compromised]
  atm_words: [atm, atms, withdraw*]
  cancel_words: [cancel*, wrong*, revert, tomorrow, stop, incorrect, reverse]
  fee_words: [fee, charg*, fees]
  item_words: [item*, bought, ordered, product*, give, policy, request, full, decided]
  limit_words: [limit*, amount, maximum, many, max, unlimited, number*, often]
  long_words: [long*, yet, still, gotten, arrive, expect*, reciev*]
  message_words: [message*, allow*, denied, beneficiery, didnt, '"getting error"', unsuccessful, cant]
  reverted_words: [revert*, cancel*, crypto, system*, offered, returned, glitch]
  twice_words: [twice, same, times, double*, multiple, two, once, second*, again]
  work_words: [work*, fail*, trying, reject*, denied, problems, unable]
rules:
  - {label: Refund_not_showing_up, points: 9, when: '(state* OR "show* up" OR merchant*) AND (refund* OR return*)'}
  - {label: Refund_not_showing_up, points: 8, when: 'refund'}
  - {label: Refund_not_showing_up, points: 7, when: 'n''t AND return*'}
  - {label: Refund_not_showing_up, points: 6, when: 'contacted'}
  - {label: Refund_not_showing_up, points: 5, when: '"not" AND requested'}
  - {label: Refund_not_showing_up, points: 4, when: '(but OR account) AND refund*'}

  - {label: activate_my_card, points: 11, when: 'activat* AND NOT "top up"'}
  - {label: activate_my_card, points: 7, when: 'card* AND (start OR active)'}

  - {label: age_limit, points: 9, when: 'age OR kids OR child'}
  - {label: age_limit, points: 8, when: '"how old"'}
  - {label: age_limit, points: 8, when: 'daughter OR children'}
  - {label: age_limit, points: 7, when: 'open* AND NOT verification'}
  - {label: age_limit, points: 6, when: '"an account for"'}

  - {label: apple_pay_or_google_pay, points: 11, when: 'apple OR google'}
  - {label: apple_pay_or_google_pay, points: 10, when: '"top up" AND (pay OR apple OR "american express")'}

  - {label: atm_support, points: 9, when: '@atm_words AND (use OR accept* OR closest OR locations) AND NOT cash'}
  - {label: atm_support, points: 7, when: 'atms AND NOT declin* AND NOT exchange'}
  - {label: atm_support, points: 6, when: '@atm_words AND (where OR find*)'}
  - {label: atm_support, points: 5, when: '"mastercard atm"'}

  - {label: automatic_top_up, points: 11, when: 'auto'}
  - {label: automatic_top_up, points: 8, when: 'automatic*'}
  - {label: automatic_top_up, points: 8, when: 'low OR intervals OR manual* OR "top option"'}
  - {label: automatic_top_up, points: 5, when: 'travel*'}

  - {label: balance_not_updated_after_bank_transfer, points: 8, when: 'transfer* AND (uk OR france OR "made a bank" OR "show up yet" OR "shown up yet")'}
  - {label: balance_not_updated_after_bank_transfer, points: 7, when: 'long* AND ("bank* transfer*" OR "transfers take")'}
  - {label: balance_not_updated_after_bank_transfer, points: 5, when: '"bank* transfer*" AND NOT "top up"'}
  - {label: balance_not_updated_after_bank_transfer, points: 5, when: '"uk account"'}
  - {label: balance_not_updated_after_bank_transfer, points: 5, when: '(account* OR n''t) AND transfer* AND (made OR see OR "showing up" OR couple*) AND NOT countr*'}
  - {label: balance_not_updated_after_bank_transfer, points: 5, when: 'account* AND "not" AND transferred'}
  - {label: balance_not_updated_after_bank_transfer, points: 4, when: '(yet OR "show* up") AND (bank* OR transferred)'}
  - {label: balance_not_updated_after_bank_transfer, points: 4, when: 'balance AND NOT deposit*'}
  - {label: balance_not_updated_after_bank_transfer, points: 4, when: 'transfer* AND ("show* up" OR updat* OR "not showing" OR reflect)'}
  - {label: balance_not_updated_after_bank_transfer, points: 3, when: 'balance AND updated'}
  - {label: balance_not_updated_after_bank_transfer, points: 3, when: 'money AND transferred AND NOT fee AND NOT amount'}
  - {label: balance_not_updated_after_bank_transfer, points: 3, when: 'transfer* AND (balance OR "not showing" OR reflect*)'}

  - {label: balance_not_updated_after_cheque_or_cash_deposit, points: 8, when: 'cheque'}
  - {label: balance_not_updated_after_cheque_or_cash_deposit, points: 7, when: '"receiv* the cash*" OR "already sent"'}
  - {label: balance_not_updated_after_cheque_or_cash_deposit, points: 6, when: '(balance OR show* OR week OR morning OR post* OR gone) AND (deposit* OR put OR cheques)'}
  - {label: balance_not_updated_after_cheque_or_cash_deposit, points: 6, when: '(cash* OR balance OR "not showing" OR post*) AND (deposited OR cheque* OR check)'}
  - {label: balance_not_updated_after_cheque_or_cash_deposit, points: 5, when: 'account* AND updat*'}
  - {label: balance_not_updated_after_cheque_or_cash_deposit, points: 4, when: 'deposit*'}
  - {label: balance_not_updated_after_cheque_or_cash_deposit, points: 3, when: 'cash* AND (deposit* OR put)'}

  - {label: beneficiary_not_allowed, points: 11, when: 'beneficiar* OR cryptocurrency'}
  - {label: beneficiary_not_allowed, points: 9, when: 'crypto AND NOT "top up"'}
  - {label: beneficiary_not_allowed, points: 8, when: 'transfer* AND @message_words'}
  - {label: beneficiary_not_allowed, points: 6, when: 'account* AND transfer* AND tried'}
  - {label: beneficiary_not_allowed, points: 6, when: 'why AND possibl*'}
  - {label: beneficiary_not_allowed, points: 5, when: '"unable to transfer"'}

  - {label: cancel_transfer, points: 9, when: '"the wrong account"'}
  - {label: cancel_transfer, points: 9, when: '(transfer* OR number* OR needs) AND (cancel* OR stop OR reverse*)'}
  - {label: cancel_transfer, points: 8, when: '(transact* OR made OR morning* OR typo) AND @cancel_words AND NOT atm AND NOT "card* payment*"'}
  - {label: cancel_transfer, points: 2, when: '"cancel* a transact*"'}

  - {label: card_about_to_expire, points: 12, when: '(card* OR get) AND (expir* OR china)'}
  - {label: card_about_to_expire, points: 7, when: '(order* OR cost*) AND "new card*"'}
  - {label: card_about_to_expire, points: 5, when: 'card* AND replace*'}

  - {label: card_acceptance, points: 8, when: '(use OR accept* OR pay) AND (where OR anywhere)'}
  - {label: card_acceptance, points: 6, when: 'card* AND business*'}
  - {label: card_acceptance, points: 5, when: 'card AND accept* AND NOT credit AND NOT atms'}
  - {label: card_acceptance, points: 5, when: 'card AND places'}
  - {label: card_acceptance, points: 4, when: 'card* AND merchant*'}

  - {label: card_arrival, points: 6, when: '@long_words AND ("new card*" OR mail)'}
  - {label: card_arrival, points: 6, when: 'card AND deliver*'}
  - {label: card_arrival, points: 6, when: 'card* AND week* AND NOT payment'}
  - {label: card_arrival, points: 5, when: '(receiv* OR arrive) AND "new card*"'}
  - {label: card_arrival, points: 5, when: 'card* AND (track* OR arrived)'}
  - {label: card_arrival, points: 5, when: 'card* AND (wait* OR ordered)'}
  - {label: card_arrival, points: 5, when: 'tracking'}
  - {label: card_arrival, points: 4, when: 'n''t AND "new card*"'}
  - {label: card_arrival, points: 3, when: 'card* AND mail*'}
  - {label: card_arrival, points: 3, when: 'track'}

  - {label: card_delivery_estimate, points: 8, when: 'card* AND expect'}
  - {label: card_delivery_estimate, points: 7, when: 'us AND deliver*'}
  - {label: card_delivery_estimate, points: 6, when: 'card* AND soon AND NOT expir*'}
  - {label: card_delivery_estimate, points: 6, when: 'delivered AND NOT cards'}
  - {label: card_delivery_estimate, points: 5, when: '("how long" OR expect) AND (deliver* OR arriv*)'}
  - {label: card_delivery_estimate, points: 5, when: 'card AND asap'}
  - {label: card_delivery_estimate, points: 5, when: 'card* AND "how long" AND NOT payment AND NOT cost*'}
  - {label: card_delivery_estimate, points: 5, when: 'card* AND quick*'}
  - {label: card_delivery_estimate, points: 5, when: 'deliver* AND (specif* OR choose)'}
  - {label: card_delivery_estimate, points: 5, when: 'need* AND deliver*'}
  - {label: card_delivery_estimate, points: 4, when: 'card* AND (arrive OR ship*)'}
  - {label: card_delivery_estimate, points: 4, when: 'date* AND NOT expir*'}

  - {label: card_linking, points: 11, when: 'card* AND (link* OR found OR reactivat*)'}
  - {label: card_linking, points: 9, when: 'card* AND (app OR already) AND NOT payment AND NOT stole*'}
  - {label: card_linking, points: 8, when: '"new card*" AND (link* OR add)'}
  - {label: card_linking, points: 5, when: 'card* AND re'}

  - {label: card_not_working, points: 7, when: 'card* AND (work* OR accept*) AND transactions'}
  - {label: card_not_working, points: 6, when: 'card* AND ("restaurant today" OR "can''t use")'}
  - {label: card_not_working, points: 6, when: 'card* AND broke*'}
  - {label: card_not_working, points: 5, when: 'card* AND n''t AND today'}
  - {label: card_not_working, points: 5, when: 'card* AND working AND NOT declin* AND NOT payment'}
  - {label: card_not_working, points: 4, when: 'card* AND anymore'}
  - {label: card_not_working, points: 4, when: 'card* AND work* AND physical*'}
  - {label: card_not_working, points: 3, when: 'card* AND "able to use"'}
  - {label: card_not_working, points: 3, when: 'work* AND ("physical* card*" OR anymore)'}

  - {label: card_payment_fee_charged, points: 6, when: '"charg* fees"'}
  - {label: card_payment_fee_charged, points: 6, when: '@fee_words AND (payment* OR paying OR "when i used" OR pay OR future) AND NOT pending'}
  - {label: card_payment_fee_charged, points: 5, when: 'paying'}
  - {label: card_payment_fee_charged, points: 4, when: '(charg* OR fee OR extra* OR addition*) AND ("using my card" OR payments)'}
  - {label: card_payment_fee_charged, points: 4, when: '(charged OR payment) AND fee AND NOT cash AND NOT atm'}
  - {label: card_payment_fee_charged, points: 4, when: 'card* AND charged'}
  - {label: card_payment_fee_charged, points: 4, when: 'card* AND extra*'}
  - {label: card_payment_fee_charged, points: 4, when: 'card* AND fee'}
  - {label: card_payment_fee_charged, points: 4, when: 'card* AND paid'}
  - {label: card_payment_fee_charged, points: 4, when: 'charged AND (addition* OR "see a fee")'}
  - {label: card_payment_fee_charged, points: 3, when: 'card* AND why AND @fee_words'}

  - {label: card_payment_not_recognised, points: 8, when: '@app_words AND payment* AND NOT debit AND NOT pending AND NOT cancel*'}
  - {label: card_payment_not_recognised, points: 7, when: '"where this charge" OR "think i made"'}
  - {label: card_payment_not_recognised, points: 7, when: 'card* AND n''t AND freez*'}
  - {label: card_payment_not_recognised, points: 7, when: 'card* AND recogniz*'}
  - {label: card_payment_not_recognised, points: 6, when: 'card* AND couple* AND NOT payment'}
  - {label: card_payment_not_recognised, points: 5, when: 'charg* AND recogniz*'}
  - {label: card_payment_not_recognised, points: 5, when: 'payment* AND make* AND NOT pending'}
  - {label: card_payment_not_recognised, points: 4, when: '"made this payment"'}

  - {label: card_payment_wrong_exchange_rate, points: 8, when: '(purchas* OR bought OR payment* OR bad OR official) AND (exchang* OR foreign)'}
  - {label: card_payment_wrong_exchange_rate, points: 7, when: '(rate OR incorrect* OR think*) AND currency'}
  - {label: card_payment_wrong_exchange_rate, points: 7, when: 'ruble*'}
  - {label: card_payment_wrong_exchange_rate, points: 6, when: 'charged AND wrong*'}
  - {label: card_payment_wrong_exchange_rate, points: 5, when: '(charg* OR notic*) AND (exchang* OR rate)'}
  - {label: card_payment_wrong_exchange_rate, points: 5, when: 'rate AND NOT cash'}
  - {label: card_payment_wrong_exchange_rate, points: 3, when: 'exchang* AND (wrong* OR "receiv* the correct*")'}

  - {label: card_swallowed, points: 9, when: 'card* AND atm AND NOT declin* AND NOT pin'}
  - {label: card_swallowed, points: 7, when: '(atm OR inside) AND stuck'}
  - {label: card_swallowed, points: 7, when: 'card* AND machine'}
  - {label: card_swallowed, points: 6, when: 'card* AND swallow*'}

  - {label: cash_withdrawal_charge, points: 12, when: '(withdraw* OR cash* OR atm OR withdrew OR taking OR took) AND (charg* OR fee OR free OR fees)'}
  - {label: cash_withdrawal_charge, points: 8, when: 'withdraw* AND ("charg* a fee" OR cost OR appear*)'}
  - {label: cash_withdrawal_charge, points: 5, when: 'charg* AND free'}

  - {label: cash_withdrawal_not_recognised, points: 10, when: '(withdraw* OR cash* OR town OR withdrew OR taking) AND @app_words_2'}
  - {label: cash_withdrawal_not_recognised, points: 8, when: 'withdraw* AND help*'}
  - {label: cash_withdrawal_not_recognised, points: 7, when: 'state* AND "cash* withdraw*"'}
  - {label: cash_withdrawal_not_recognised, points: 6, when: 'help* AND wallet'}
  - {label: cash_withdrawal_not_recognised, points: 6, when: 'n''t AND withdraw* AND NOT atm'}
  - {label: cash_withdrawal_not_recognised, points: 5, when: 'out AND odd'}
  - {label: cash_withdrawal_not_recognised, points: 4, when: '"not" AND withdrawal'}

  - {label: change_pin, points: 13, when: 'pin AND chang*'}
  - {label: change_pin, points: 8, when: '"new pin"'}

  - {label: compromised_card, points: 5, when: '(details OR were) AND stole*'}
  - {label: compromised_card, points: 5, when: '(transact* OR used OR never) AND (someone OR stole* OR without OR stop)'}
  - {label: compromised_card, points: 5, when: 'card* AND (someone OR somebody) AND NOT withdraw* AND NOT wallet'}
  - {label: compromised_card, points: 5, when: 'fraud OR hacked'}
  - {label: compromised_card, points: 3, when: 'card* AND stop'}
  - {label: compromised_card, points: 3, when: 'someone AND "using my card"'}

  - {label: contactless_not_working, points: 11, when: 'contactless'}

  - {label: country_support, points: 9, when: 'card* AND (uk OR eu)'}
  - {label: country_support, points: 8, when: 'countries OR resident*'}
  - {label: country_support, points: 6, when: 'card* AND us AND NOT credit AND NOT "top up"'}
  - {label: country_support, points: 5, when: 'live*'}

  - {label: declined_card_payment, points: 7, when: '("not" OR why OR n''t) AND card* AND store*'}
  - {label: declined_card_payment, points: 7, when: 'payment AND (reason OR everything OR fail* OR embarrass*)'}
  - {label: declined_card_payment, points: 6, when: '(declin* OR work* OR tried OR embarrass* OR reject*) AND (payment* OR shop*) AND NOT pending'}
  - {label: declined_card_payment, points: 6, when: 'shop OR "keep trying"'}
  - {label: declined_card_payment, points: 5, when: 'card* AND declin* AND NOT "top up" AND NOT pending AND NOT atm'}
  - {label: declined_card_payment, points: 5, when: 'card* AND n''t AND accept*'}

  - {label: declined_cash_withdrawal, points: 8, when: '(withdraw* OR cash*) AND declin*'}
  - {label: declined_cash_withdrawal, points: 7, when: 'atm AND (cancelled OR okay OR "able to withdraw")'}
  - {label: declined_cash_withdrawal, points: 7, when: 'withdraw* AND can''t'}
  - {label: declined_cash_withdrawal, points: 6, when: '(atm OR cash* OR "withdraw money") AND (tried OR let OR reject* OR denied OR refused) AND NOT gave'}
  - {label: declined_cash_withdrawal, points: 6, when: '(tried OR work*) AND (atm OR atms OR withdraws) AND NOT machine'}
  - {label: declined_cash_withdrawal, points: 5, when: '"unable to withdraw*" OR "take out cash"'}
  - {label: declined_cash_withdrawal, points: 5, when: '"withdraw* cash*" AND NOT charged'}
  - {label: declined_cash_withdrawal, points: 5, when: '(n''t OR "not" OR declin*) AND (atm OR atms) AND NOT amount AND NOT cancel AND NOT deposit* AND NOT charged'}
  - {label: declined_cash_withdrawal, points: 5, when: '(why OR "withdraw money") AND atm AND NOT charged AND NOT pending'}
  - {label: declined_cash_withdrawal, points: 3, when: 'get AND cash* AND atm'}

  - {label: declined_transfer, points: 9, when: '(transfer* OR making) AND (declin* OR "recipient details" OR unsupported)'}
  - {label: declined_transfer, points: 8, when: 'declin* AND (keep OR message OR buy OR online)'}
  - {label: declined_transfer, points: 8, when: 'transfers AND details'}

  - {label: direct_debit_payment_not_recognised, points: 9, when: '(transact* OR state* OR recogniz*) AND (debit* OR disput* OR authoriz* OR "see who")'}
  - {label: direct_debit_payment_not_recognised, points: 8, when: '(debit* OR payment*) AND (direct* OR disput* OR day OR track*)'}
  - {label: direct_debit_payment_not_recognised, points: 8, when: 'app AND ("payment showing" OR reimburse*)'}
  - {label: direct_debit_payment_not_recognised, points: 7, when: 'make* AND back'}
  - {label: direct_debit_payment_not_recognised, points: 6, when: 'approve'}
  - {label: direct_debit_payment_not_recognised, points: 6, when: 'debit*'}
  - {label: direct_debit_payment_not_recognised, points: 6, when: 'n''t AND "weeks ago"'}

  - {label: disposable_card_limits, points: 10, when: '("dispos* card*" OR "virtual card*") AND (limit* OR restrictions OR "number of transactions")'}
  - {label: disposable_card_limits, points: 9, when: '("dispos* card*" OR "virtual card*") AND (limit* OR "how many")'}
  - {label: disposable_card_limits, points: 9, when: 'card* AND disposable'}
  - {label: disposable_card_limits, points: 6, when: 'card* AND day'}

  - {label: edit_personal_details, points: 9, when: '(chang* OR edit* OR update OR modif*) AND (details OR address* OR information OR adress)'}
  - {label: edit_personal_details, points: 8, when: 'address*'}
  - {label: edit_personal_details, points: 6, when: '"need to update"'}
  - {label: edit_personal_details, points: 6, when: 'name* OR "phone number"'}
  - {label: edit_personal_details, points: 5, when: 'change AND NOT pin'}
  - {label: edit_personal_details, points: 4, when: 'details'}
  - {label: edit_personal_details, points: 3, when: 'person*'}

  - {label: exchange_charge, points: 10, when: 'exchange AND "how much"'}
  - {label: exchange_charge, points: 8, when: '(fee OR charge OR cost* OR fees OR charges) AND (exchang* OR foreign)'}
  - {label: exchange_charge, points: 8, when: 'exchang* AND (discount* OR "foreign currencies" OR pay)'}
  - {label: exchange_charge, points: 7, when: 'exchanging OR discount*'}
  - {label: exchange_charge, points: 4, when: 'exchang* AND currency'}

  - {label: exchange_rate, points: 7, when: 'exchang* AND (rates OR know*) AND NOT currenc*'}
  - {label: exchange_rate, points: 6, when: '(what OR how OR explain*) AND exchang* AND NOT currenc* AND NOT fee'}
  - {label: exchange_rate, points: 3, when: '(what OR how) AND "exchang* rate*"'}

  - {label: exchange_via_app, points: 7, when: '(app OR chang* OR exchanged OR convert* OR instead) AND (currenc* OR aud OR "usd and gbp" OR "usd to gbp")'}
  - {label: exchange_via_app, points: 6, when: 'exchang* AND types'}
  - {label: exchange_via_app, points: 5, when: '(how OR possibl*) AND exchang* AND (currenc* OR gbp)'}
  - {label: exchange_via_app, points: 5, when: 'gbp OR "exchange currencies"'}
  - {label: exchange_via_app, points: 4, when: 'exchang* AND app AND NOT crypto'}

  - {label: extra_charge_on_statement, points: 10, when: '(extra* OR pending) AND (state* OR strange)'}
  - {label: extra_charge_on_statement, points: 9, when: 'pound'}
  - {label: extra_charge_on_statement, points: 7, when: '(charg* OR fee) AND (1 OR state* OR "extra pound" OR purchased OR dollar OR small)'}
  - {label: extra_charge_on_statement, points: 6, when: '1'}
  - {label: extra_charge_on_statement, points: 5, when: 'why AND charge AND extra*'}

  - {label: failed_transfer, points: 7, when: 'mortgage OR 5'}
  - {label: failed_transfer, points: 6, when: '(transfer OR fail*) AND (tried OR keep* OR work OR working) AND NOT declined AND NOT "error* message*"'}
  - {label: failed_transfer, points: 6, when: 'send* AND reject*'}
  - {label: failed_transfer, points: 6, when: 'transfer* AND (fail* OR mortgage OR "keep* reject*")'}
  - {label: failed_transfer, points: 5, when: 'transfer* AND (keep* OR trying) AND NOT message* AND NOT details'}
  - {label: failed_transfer, points: 5, when: 'why AND "make a transfer"'}
  - {label: failed_transfer, points: 5, when: 'why AND transfer* AND (fail* OR complete OR reject* OR unable)'}

  - {label: fiat_currency_support, points: 9, when: '"fiat currenc*" OR eur OR "multiple currenc*"'}
  - {label: fiat_currency_support, points: 7, when: 'currenc* AND (hold* OR support* OR which)'}
  - {label: fiat_currency_support, points: 7, when: 'currenc* AND many'}
  - {label: fiat_currency_support, points: 7, when: 'exchang* AND (hold* OR accept*)'}
  - {label: fiat_currency_support, points: 6, when: '(what OR support*) AND currencies AND NOT "top up"'}
  - {label: fiat_currency_support, points: 5, when: 'currency AND types'}
  - {label: fiat_currency_support, points: 5, when: 'hold*'}

  - {label: get_disposable_virtual_card, points: 9, when: 'card* AND disposable AND NOT limit* AND NOT maximum AND NOT amount'}
  - {label: get_disposable_virtual_card, points: 3, when: 'card* AND how AND disposable'}
  - {label: get_disposable_virtual_card, points: 2, when: '"virtual card*" AND disposable'}

  - {label: get_physical_card, points: 8, when: '(yet OR wait* OR sent OR deliver*) AND pin'}
  - {label: get_physical_card, points: 7, when: 'pin AND (find* OR separate*)'}
  - {label: get_physical_card, points: 6, when: '"receiv* my pin"'}
  - {label: get_physical_card, points: 6, when: '(card OR get) AND pin'}
  - {label: get_physical_card, points: 6, when: '(where OR locat* OR anywhere) AND pin'}

  - {label: getting_spare_card, points: 9, when: '(more OR extra* OR addition*) AND cards AND NOT disposable'}
  - {label: getting_spare_card, points: 9, when: 'card* AND (another OR daughter* OR allowed)'}
  - {label: getting_spare_card, points: 8, when: 'card* AND second* AND NOT payment'}
  - {label: getting_spare_card, points: 7, when: 'card* AND (addition* OR spare)'}
  - {label: getting_spare_card, points: 6, when: 'how AND cards AND NOT disposable'}
  - {label: getting_spare_card, points: 4, when: 'card* AND more'}
  - {label: getting_spare_card, points: 4, when: 'card* AND send*'}

  - {label: getting_virtual_card, points: 10, when: '"virtual cards" AND NOT disposable'}
  - {label: getting_virtual_card, points: 8, when: '"virtual card" EXCEPT "disposable virtual card"'}
  - {label: getting_virtual_card, points: 4, when: '(order* OR getting) AND "virtual card*"'}

  - {label: lost_or_stolen_card, points: 6, when: 'card* AND lost AND NOT found AND NOT reactivat*'}
  - {label: lost_or_stolen_card, points: 6, when: 'card* AND missing'}
  - {label: lost_or_stolen_card, points: 6, when: 'card* AND stole*'}

  - {label: lost_or_stolen_phone, points: 8, when: '(phone OR app OR mugged OR yesterday*) AND (use OR access* OR stop* OR cannot) AND NOT exchange'}
  - {label: lost_or_stolen_phone, points: 8, when: 'phone'}
  - {label: lost_or_stolen_phone, points: 4, when: '(stole* OR lost) AND (phone OR yesterday*)'}
  - {label: lost_or_stolen_phone, points: 2, when: 'mugged'}

  - {label: order_physical_card, points: 6, when: '"physical card"'}
  - {label: order_physical_card, points: 6, when: 'card* AND (real OR own)'}
  - {label: order_physical_card, points: 5, when: 'card* AND actual'}
  - {label: order_physical_card, points: 5, when: 'cards AND deliver*'}
  - {label: order_physical_card, points: 5, when: 'where AND (cards OR deliver*)'}
  - {label: order_physical_card, points: 4, when: 'cost* AND "physical* card*"'}

  - {label: passcode_forgotten, points: 11, when: 'passcode OR password'}
  - {label: passcode_forgotten, points: 9, when: 'code AND NOT verif*'}

  - {label: pending_card_payment, points: 9, when: '(payment* OR purchas*) AND (pending OR long* OR clear OR waiting) AND NOT charged AND NOT second'}
  - {label: pending_card_payment, points: 8, when: 'payment* AND (yet OR gone OR processed) AND NOT item'}
  - {label: pending_card_payment, points: 7, when: 'card* AND pending AND NOT declined'}
  - {label: pending_card_payment, points: 6, when: 'pending AND mean*'}
  - {label: pending_card_payment, points: 5, when: '"show* as pending" AND NOT cash'}

  - {label: pending_cash_withdrawal, points: 10, when: '(pending OR long*) AND cash*'}
  - {label: pending_cash_withdrawal, points: 10, when: '(withdraw* OR atm) AND (pending OR waiting OR clear* OR taking)'}
  - {label: pending_cash_withdrawal, points: 9, when: '(cash* OR atm OR machine*) AND (pending OR still OR show OR progress) AND NOT deposit*'}
  - {label: pending_cash_withdrawal, points: 8, when: 'atm AND declined'}
  - {label: pending_cash_withdrawal, points: 7, when: 'show* AND withdrawal'}
  - {label: pending_cash_withdrawal, points: 5, when: '(transact* OR withdraw) AND still'}
  - {label: pending_cash_withdrawal, points: 3, when: 'progress'}

  - {label: pending_top_up, points: 7, when: '("top up" OR "topping up" OR "topped up" OR ups) AND (pending OR long* OR wait* OR yet OR says OR taking)'}
  - {label: pending_top_up, points: 6, when: '"top up" AND (pending OR gone OR complet* OR finish* OR instant)'}
  - {label: pending_top_up, points: 6, when: 'n''t AND topped'}
  - {label: pending_top_up, points: 4, when: 'hour OR "new customer"'}

  - {label: pending_transfer, points: 8, when: 'transfer* AND pending'}
  - {label: pending_transfer, points: 8, when: 'transfer* AND take AND correct*'}
  - {label: pending_transfer, points: 7, when: '"eu transfer*"'}
  - {label: pending_transfer, points: 5, when: 'transfer AND "how long" AND wait'}
  - {label: pending_transfer, points: 4, when: 'transaction AND post*'}
  - {label: pending_transfer, points: 4, when: 'transfer* AND (still OR waiting)'}

  - {label: pin_blocked, points: 10, when: 'pin AND (unblock* OR (many EXCEPT "how many") OR block* OR unlock* OR exceed*)'}
  - {label: pin_blocked, points: 8, when: 'unblock* OR "enter* my pin" OR "forgot my pin" OR drunk*'}
  - {label: pin_blocked, points: 7, when: '"pin tries"'}
  - {label: pin_blocked, points: 6, when: 'block*'}
  - {label: pin_blocked, points: 6, when: 'help* AND pin'}
  - {label: pin_blocked, points: 5, when: 'pin AND number* AND NOT change'}

  - {label: receiving_money, points: 9, when: 'salary OR employ* OR "paid in gbp"'}
  - {label: receiving_money, points: 7, when: 'transfer* AND currenc*'}
  - {label: receiving_money, points: 6, when: 'currenc* AND (another OR gbp)'}
  - {label: receiving_money, points: 6, when: 'money AND friend* AND NOT fail* AND NOT transfers'}
  - {label: receiving_money, points: 5, when: '"send* me money"'}

  - {label: request_refund, points: 8, when: '"get a refund" OR "want a refund" OR "refund back"'}
  - {label: request_refund, points: 8, when: '(purchas* OR order* OR bought) AND (cancel* OR product)'}
  - {label: request_refund, points: 8, when: '(refund* OR "money back" OR return OR "time ago") AND @item_words'}
  - {label: request_refund, points: 7, when: '(refund* OR purchas*) AND (like OR process*)'}
  - {label: request_refund, points: 6, when: 'need* AND refund*'}
  - {label: request_refund, points: 5, when: 'yet AND (item OR order)'}
  - {label: request_refund, points: 4, when: 'product*'}
  - {label: request_refund, points: 3, when: 'refund* AND purchas*'}

  - {label: 'reverted_card_payment?', points: 8, when: '(payment* OR already OR come* OR "buy something online") AND (revert* OR cancelled OR back OR returned OR "what happened")'}
  - {label: 'reverted_card_payment?', points: 6, when: 'account* AND (back OR deducted OR come*) AND seller*'}
  - {label: 'reverted_card_payment?', points: 6, when: 'bought AND already'}
  - {label: 'reverted_card_payment?', points: 5, when: '(payment* OR purchas*) AND (weeks OR issue OR "already received")'}
  - {label: 'reverted_card_payment?', points: 5, when: 'card* AND payment* AND think*'}
  - {label: 'reverted_card_payment?', points: 5, when: 'card* AND revert*'}
  - {label: 'reverted_card_payment?', points: 5, when: 'payment* AND (revert* OR cancel* OR week* OR merchant*)'}
  - {label: 'reverted_card_payment?', points: 5, when: 'week* AND two'}

  - {label: supported_cards_and_currencies, points: 7, when: 'us AND "credit* card*"'}
  - {label: supported_cards_and_currencies, points: 6, when: '"which currenc*" OR "add funds"'}
  - {label: supported_cards_and_currencies, points: 6, when: '(card* OR add OR adding) AND (currenc* OR support OR "american express" OR only OR usa)'}
  - {label: supported_cards_and_currencies, points: 6, when: '(cards OR "credit* card*") AND (accept* OR support*)'}
  - {label: supported_cards_and_currencies, points: 6, when: '(currenc* OR use OR accept*) AND (cards OR "add money" OR "american express") AND NOT apple'}
  - {label: supported_cards_and_currencies, points: 6, when: 'account* AND "american express"'}
  - {label: supported_cards_and_currencies, points: 6, when: 'use AND currency'}
  - {label: supported_cards_and_currencies, points: 5, when: '("top up" OR accept*) AND (currenc* OR support*)'}

  - {label: terminate_account, points: 10, when: 'account* AND (delete* OR clos* OR terminat*)'}
  - {label: terminate_account, points: 6, when: 'account* AND (services OR shut)'}

  - {label: top_up_by_bank_transfer_charge, points: 9, when: '(charg* OR fee OR cost* OR fees OR "how much") AND ("sepa transfer*" OR receiving OR "bank* transfer*" OR "top off")'}
  - {label: top_up_by_bank_transfer_charge, points: 9, when: 'charge AND transfers'}
  - {label: top_up_by_bank_transfer_charge, points: 9, when: 'transfer* AND (swift OR off)'}
  - {label: top_up_by_bank_transfer_charge, points: 7, when: 'transfer AND charg* AND NOT fee'}
  - {label: top_up_by_bank_transfer_charge, points: 7, when: 'transfer* AND (cost OR fees)'}
  - {label: top_up_by_bank_transfer_charge, points: 4, when: 'transfer AND "topping up"'}
  - {label: top_up_by_bank_transfer_charge, points: 3, when: '"sepa transfer*"'}
  - {label: top_up_by_bank_transfer_charge, points: 3, when: 'transfer* AND "how much"'}

  - {label: top_up_by_card_charge, points: 8, when: 'card* AND ("top up" OR "topping up") AND (charg* OR us)'}
  - {label: top_up_by_card_charge, points: 7, when: '"european bank"'}
  - {label: top_up_by_card_charge, points: 7, when: '(charg* OR fees OR fee OR cost* OR extra* OR free) AND ("top up" OR us OR "topping up" OR add OR ups OR adding)'}
  - {label: top_up_by_card_charge, points: 6, when: 'card* AND (international* OR topping)'}
  - {label: top_up_by_card_charge, points: 4, when: 'card* AND "add money"'}

  - {label: top_up_by_cash_or_cheque, points: 10, when: '"top up" AND (cheque* OR cash* OR check)'}
  - {label: top_up_by_cash_or_cheque, points: 7, when: 'cheque* AND NOT balance'}
  - {label: top_up_by_cash_or_cheque, points: 6, when: '("top up" OR add) AND (cheque* OR cash* OR "send a check")'}
  - {label: top_up_by_cash_or_cheque, points: 6, when: 'check AND deposit AND NOT cash'}
  - {label: top_up_by_cash_or_cheque, points: 5, when: '"top up" AND accept* AND NOT currenc*'}

  - {label: top_up_failed, points: 6, when: '("top up" OR "topped up") AND @work_words AND NOT crypto AND NOT apple'}
  - {label: top_up_failed, points: 6, when: '(why OR "not") AND "credit* card*"'}
  - {label: top_up_failed, points: 5, when: '("top up" OR "credit* card*") AND (declin* OR fail* OR worked OR "days ago" OR "look* like")'}
  - {label: top_up_failed, points: 4, when: '"top up" AND but AND NOT pending'}
  - {label: top_up_failed, points: 4, when: 'alternative*'}
  - {label: top_up_failed, points: 4, when: 'why AND topup'}

  - {label: top_up_limits, points: 11, when: '("top up" OR ups OR "topping up") AND @limit_words AND NOT auto'}
  - {label: top_up_limits, points: 8, when: '"top up" AND "how much" AND NOT cost*'}
  - {label: top_up_limits, points: 6, when: 'limit AND NOT age AND NOT cards'}

  - {label: top_up_reverted, points: 8, when: '("top up" OR topup OR "topped up" OR ups) AND @reverted_words'}
  - {label: top_up_reverted, points: 6, when: 'why AND money AND "top up"'}
  - {label: top_up_reverted, points: 5, when: 'disappear* OR cancellation'}
  - {label: top_up_reverted, points: 4, when: '("top up" OR "topped up") AND (revert* OR "what happened")'}
  - {label: top_up_reverted, points: 4, when: 'but AND topped'}
  - {label: top_up_reverted, points: 4, when: 'money AND ("topped up" OR topup)'}
  - {label: top_up_reverted, points: 4, when: 'money AND gone'}
  - {label: top_up_reverted, points: 4, when: 'vanished'}

  - {label: topping_up_by_card, points: 7, when: '("top up" OR add OR "topped up") AND (friend* OR people)'}
  - {label: topping_up_by_card, points: 7, when: 'card* AND money AND "top up"'}
  - {label: topping_up_by_card, points: 6, when: '"top up" AND wallet'}
  - {label: topping_up_by_card, points: 6, when: 'card* AND but AND topping'}
  - {label: topping_up_by_card, points: 6, when: 'tried AND disappear*'}
  - {label: topping_up_by_card, points: 5, when: '"top up" AND else'}
  - {label: topping_up_by_card, points: 5, when: '"top up" AND see'}
  - {label: topping_up_by_card, points: 5, when: 'account* AND "topped up"'}
  - {label: topping_up_by_card, points: 5, when: 'card* AND transfer*'}

  - {label: transaction_charged_twice, points: 10, when: '(charg* OR transact*) AND @twice_words'}
  - {label: transaction_charged_twice, points: 9, when: 'twice'}
  - {label: transaction_charged_twice, points: 8, when: 'duplicate*'}
  - {label: transaction_charged_twice, points: 6, when: 'double* EXCEPT "double* check*"'}
  - {label: transaction_charged_twice, points: 5, when: 'once'}
  - {label: transaction_charged_twice, points: 4, when: 'charg* AND transact* AND NOT 1'}

  - {label: transfer_fee_charged, points: 13, when: '(charg* OR fees) AND (transferring OR abroad OR manage OR "used this account" OR country OR customers) AND NOT exchange'}
  - {label: transfer_fee_charged, points: 12, when: '(transfer* OR expect* OR another) AND (extra* OR free OR receiver OR difference)'}
  - {label: transfer_fee_charged, points: 8, when: 'transfer* AND @fee_words AND NOT "top up"'}
  - {label: transfer_fee_charged, points: 7, when: '(transfer* OR "receive the full") AND (amount OR thought*)'}
  - {label: transfer_fee_charged, points: 4, when: 'unexpected*'}

  - {label: transfer_into_account, points: 6, when: 'account* AND "transfer* money"'}
  - {label: transfer_into_account, points: 5, when: '(how OR bank*) AND account* AND transfer*'}
  - {label: transfer_into_account, points: 5, when: 'account* AND transferring'}
  - {label: transfer_into_account, points: 4, when: '"transfer process"'}
  - {label: transfer_into_account, points: 4, when: '(account* OR "transfer* money") AND bank*'}
  - {label: transfer_into_account, points: 4, when: '(how OR money) AND "bank* transfer*"'}
  - {label: transfer_into_account, points: 4, when: 'account* AND "move money"'}

  - {label: transfer_not_received_by_recipient, points: 7, when: '"account* number*" OR landlord'}
  - {label: transfer_not_received_by_recipient, points: 7, when: '"country transfer"'}
  - {label: transfer_not_received_by_recipient, points: 7, when: '(sent OR transaction OR long*) AND (friend* OR person OR completion)'}
  - {label: transfer_not_received_by_recipient, points: 7, when: '(transfer OR receiv*) AND (day OR arrived OR "couple days ago" OR "sent some money" OR "new landlord")'}
  - {label: transfer_not_received_by_recipient, points: 7, when: 'recipient* OR retailer*'}
  - {label: transfer_not_received_by_recipient, points: 7, when: 'transfer* AND (friend OR she OR arrive OR recipient* OR "new landlord")'}
  - {label: transfer_not_received_by_recipient, points: 6, when: '(transaction OR receiv* OR transferred) AND (friend* OR arriv* OR complet* OR recipient OR wait*)'}
  - {label: transfer_not_received_by_recipient, points: 6, when: 'n''t AND sent'}
  - {label: transfer_not_received_by_recipient, points: 6, when: 'n''t AND show* AND transact*'}
  - {label: transfer_not_received_by_recipient, points: 5, when: '(receiv* OR wait*) AND (completed OR side)'}
  - {label: transfer_not_received_by_recipient, points: 5, when: 'transaction AND received'}
  - {label: transfer_not_received_by_recipient, points: 4, when: 'transaction AND "how long"'}

  - {label: transfer_timing, points: 11, when: 'transfer* AND (china OR europe OR us OR estimated)'}
  - {label: transfer_timing, points: 6, when: 'account* AND transfer AND when'}
  - {label: transfer_timing, points: 5, when: '(transfer OR europe OR transferred OR "european transfer*") AND ("how long" OR wait OR expect OR reach OR fast*) AND NOT pending AND NOT friend*'}
  - {label: transfer_timing, points: 5, when: 'account* AND money AND "how long"'}
  - {label: transfer_timing, points: 4, when: '"european transfer*"'}
  - {label: transfer_timing, points: 4, when: '(account* OR transfers) AND (wait OR reach*)'}

  - {label: unable_to_verify_identity, points: 8, when: 'verif* AND (fail* OR unable OR problem*)'}
  - {label: unable_to_verify_identity, points: 8, when: 'verif* AND take'}
  - {label: unable_to_verify_identity, points: 7, when: '(n''t OR help* OR able) AND identity'}
  - {label: unable_to_verify_identity, points: 7, when: 'identity AND (having OR provid*)'}
  - {label: unable_to_verify_identity, points: 7, when: 'verif* AND (id OR identif*)'}
  - {label: unable_to_verify_identity, points: 6, when: '"prove my identity"'}
  - {label: unable_to_verify_identity, points: 5, when: 'proving'}
  - {label: unable_to_verify_identity, points: 4, when: 'identity AND verified'}

  - {label: verify_my_identity, points: 8, when: 'what AND verification'}
  - {label: verify_my_identity, points: 7, when: 'document*'}
  - {label: verify_my_identity, points: 6, when: 'prove AND NOT identity'}
  - {label: verify_my_identity, points: 5, when: '(what OR how) AND (identity OR id)'}
  - {label: verify_my_identity, points: 5, when: 'identity AND (verify OR checks OR validat* OR "check* process*")'}
  - {label: verify_my_identity, points: 2, when: '"identity check*"'}

  - {label: verify_source_of_funds, points: 8, when: 'source*'}
  - {label: verify_source_of_funds, points: 7, when: '(where OR source* OR verif*) AND (fund* OR came OR avail*)'}
  - {label: verify_source_of_funds, points: 7, when: 'where AND (come* OR "funds came")'}
  - {label: verify_source_of_funds, points: 6, when: '"see where"'}

  - {label: verify_top_up, points: 10, when: '("top up" OR ups) AND verif*'}
  - {label: verify_top_up, points: 8, when: '"top up" AND (verif* OR code OR authenticat*)'}
  - {label: verify_top_up, points: 7, when: 'card AND verif*'}
  - {label: verify_top_up, points: 6, when: 'verification AND NOT identity'}
  - {label: verify_top_up, points: 5, when: '(verif* OR "top up") AND code'}

  - {label: virtual_card_not_working, points: 12, when: '(work* OR reject*) AND ("virtual card*" OR disposable)'}
  - {label: virtual_card_not_working, points: 8, when: 'can''t AND "virtual card*"'}

  - {label: visa_or_mastercard, points: 10, when: 'visa'}
  - {label: visa_or_mastercard, points: 7, when: 'choose AND NOT deliver*'}
  - {label: visa_or_mastercard, points: 7, when: 'mastercard* AND NOT atm'}
  - {label: visa_or_mastercard, points: 5, when: 'prefer*'}

  - {label: why_verify_identity, points: 7, when: '(identity OR identif*) AND (requir* OR details OR important)'}
  - {label: why_verify_identity, points: 7, when: 'identity AND reason*'}
  - {label: why_verify_identity, points: 7, when: 'use AND (verif* OR identif*)'}
  - {label: why_verify_identity, points: 6, when: '(account* OR want) AND verif*'}
  - {label: why_verify_identity, points: 6, when: 'why AND (identity OR identif*)'}
  - {label: why_verify_identity, points: 5, when: '(verification OR check) AND identity'}
  - {label: why_verify_identity, points: 5, when: 'asking'}
  - {label: why_verify_identity, points: 4, when: 'need* AND id'}
  - {label: why_verify_identity, points: 4, when: 'why AND "need so much"'}

  - {label: wrong_amount_of_cash_received, points: 7, when: '(atm OR cash* OR withdraw*) AND (gave OR less OR wanted OR "app is showing")'}
  - {label: wrong_amount_of_cash_received, points: 7, when: '(atm OR cash*) AND (amount OR enough)'}
  - {label: wrong_amount_of_cash_received, points: 6, when: '(money OR withdraw*) AND amount'}
  - {label: wrong_amount_of_cash_received, points: 6, when: 'atm AND (wrong* OR incorrect*)'}
  - {label: wrong_amount_of_cash_received, points: 5, when: '(atm OR cash*) AND (request* OR gave OR received OR give OR asked)'}
  - {label: wrong_amount_of_cash_received, points: 5, when: '100'}
  - {label: wrong_amount_of_cash_received, points: 5, when: 'app AND atm'}
  - {label: wrong_amount_of_cash_received, points: 4, when: '20'}
  - {label: wrong_amount_of_cash_received, points: 4, when: 'only OR asked'}
  - {label: wrong_amount_of_cash_received, points: 4, when: 'wrong* AND amount'}
  - {label: wrong_amount_of_cash_received, points: 3, when: '(cash* OR withdraw*) AND receiv*'}

  - {label: wrong_exchange_rate_for_cash_withdrawal, points: 14, when: '@atm_words AND (exchang* OR "foreign currenc*" OR overcharged OR travel*)'}
  - {label: wrong_exchange_rate_for_cash_withdrawal, points: 11, when: '(cash* OR withdraw*) AND (exchang* OR abroad OR countr* OR overseas)'}
  - {label: wrong_exchange_rate_for_cash_withdrawal, points: 8, when: '(cash* OR think* OR believe*) AND "exchang* rate*"'}
  - {label: wrong_exchange_rate_for_cash_withdrawal, points: 7, when: '"exchang* rate*" AND expect*'}
  - {label: wrong_exchange_rate_for_cash_withdrawal, points: 7, when: '(wrong* OR receiv*) AND ("exchang* rate*" OR "cash* withdraw*") AND NOT charged'}
  - {label: wrong_exchange_rate_for_cash_withdrawal, points: 7, when: 'atm AND (holiday* OR home)'}
  - {label: wrong_exchange_rate_for_cash_withdrawal, points: 7, when: 'holiday* AND NOT exchange'}
  - {label: wrong_exchange_rate_for_cash_withdrawal, points: 6, when: '(atm OR withdraw*) AND currenc*'}
  - {label: wrong_exchange_rate_for_cash_withdrawal, points: 6, when: '(when OR withdraw*) AND (exchang* OR countr*)'}
  - {label: wrong_exchange_rate_for_cash_withdrawal, points: 4, when: 'money AND exchang*'}
