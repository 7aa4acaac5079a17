# A clausewise rule book. This file is the whole model.
# Each rule that applies adds its points to its label, once. The label with most points wins.
# `when` takes words, "phrases", wild*cards and @lists, joined by NEAR/3, BEFORE/3, EXCEPT, NOT, AND and OR.
# `locked: true` keeps a rule through retraining, and `banned` lists terms that learning must not use.
# Comments are lost when clausewise saves the book again. Put what must last in a rule's `note`.

format: 2
tokeniser: 2
max_terms: 1500
min_precision: 0.5
temperature: 1.97
start:
  Refund_not_showing_up: -2
  activate_my_card: -2
  age_limit: -3
  apple_pay_or_google_pay: -5
  atm_support: -2
  automatic_top_up: -3
  balance_not_updated_after_bank_transfer: 0
  balance_not_updated_after_cheque_or_cash_deposit: -3
  beneficiary_not_allowed: -1
  cancel_transfer: -4
  card_about_to_expire: -3
  card_acceptance: -2
  card_arrival: -1
  card_delivery_estimate: -1
  card_linking: -3
  card_not_working: -1
  card_payment_fee_charged: -2
  card_payment_not_recognised: -1
  card_payment_wrong_exchange_rate: -3
  card_swallowed: -4
  cash_withdrawal_charge: -4
  cash_withdrawal_not_recognised: -1
  change_pin: -4
  compromised_card: -1
  contactless_not_working: -4
  country_support: -2
  declined_card_payment: -1
  declined_cash_withdrawal: -2
  declined_transfer: -2
  direct_debit_payment_not_recognised: -1
  disposable_card_limits: -5
  edit_personal_details: -5
  exchange_charge: -4
  exchange_rate: -2
  exchange_via_app: -2
  extra_charge_on_statement: -3
  failed_transfer: -2
  fiat_currency_support: -3
  get_disposable_virtual_card: -2
  get_physical_card: -2
  getting_spare_card: -2
  getting_virtual_card: -6
  lost_or_stolen_card: -2
  lost_or_stolen_phone: -3
  order_physical_card: 0
  passcode_forgotten: -4
  pending_card_payment: -3
  pending_cash_withdrawal: -2
  pending_top_up: -1
  pending_transfer: -1
  pin_blocked: -3
  receiving_money: -1
  request_refund: -3
  'reverted_card_payment?': -1
  supported_cards_and_currencies: -1
  terminate_account: -2
  top_up_by_bank_transfer_charge: -2
  top_up_by_card_charge: -3
  top_up_by_cash_or_cheque: -1
  top_up_failed: -1
  top_up_limits: -3
  top_up_reverted: -1
  topping_up_by_card: -1
  transaction_charged_twice: -3
  transfer_fee_charged: -2
  transfer_into_account: -2
  transfer_not_received_by_recipient: -1
  transfer_timing: -1
  unable_to_verify_identity: -1
  verify_my_identity: -2
  verify_source_of_funds: -3
  verify_top_up: -5
  virtual_card_not_working: -4
  visa_or_mastercard: -3
  why_verify_identity: -1
  wrong_amount_of_cash_received: -2
  wrong_exchange_rate_for_cash_withdrawal: -2
banned: []
lists:
  app_words: [app, help*, someone, state*, freez*, unauthorized, strange]
  balance_words: [balance, '"show* up"', uk, showing, updat*, international*, reflect*]
  blocked_words: [blocked, '"too many"', help*, enter*, tries, exceed*, forgot*, reset*, access*]
  cancel_words: [cancel*, back, week*, return*, come*, deducted, merchant*]
  card_words: [card*, where, find*, get, yet, sent, deliver*]
  charged_words: [charg*, fee*, cost*]
  china_words: [china, europe, us, wait, reach*, many, post]
  declined_words: [declin*, tried, 'can''t', able, unable, reject*, refus*]
  friend_words: [friend, arriv*, recipient*, person, landlord, she, receipt]
  friend_words_2: [friend, received, complet*, person, landlord, wait*, side]
  limit_words: [limit*, '"how much"', amount, maximum, many, max, unlimited]
  nt_words: ['n''t', '"not"', state*, see, still, wait*, missing]
  nt_words_2: ['n''t', long*, receiv*, still, arrive, gotten, reciev*, expect*]
  nt_words_3: ['n''t', prove, having, verified, proving, unable, able, provid*]
  pending_words: [pending, long*, wait*, yet, complet*, instant, finish*]
  tried_words: [tried, keep*, trying, complete, reason*, work, working]
  work_words: [work*, declin*, fail*, problem*, reject*, denied, issu*, unable]
  wrong_words: [wrong, purchas*, bought, incorrect*, correct*, interbank*, ruble*, amount]
rules:
  - {label: Refund_not_showing_up, points: 18, when: '@nt_words AND refund* AND NOT cancel'}

  - {label: activate_my_card, points: 11, when: 'card* AND activat*'}
  - {label: activate_my_card, points: 8, when: 'activate OR activating OR activation'}
  - {label: activate_my_card, points: 8, when: 'card* AND start'}
  - {label: activate_my_card, points: 4, when: 'work* AND activat*'}

  - {label: age_limit, points: 15, when: '(account* OR what OR young*) AND (open* OR children OR kids OR child) AND NOT verif*'}
  - {label: age_limit, points: 14, when: 'age'}
  - {label: age_limit, points: 13, when: '"how old"'}
  - {label: age_limit, points: 12, when: 'daughter'}

  - {label: apple_pay_or_google_pay, points: 17, when: 'apple'}
  - {label: apple_pay_or_google_pay, points: 16, when: '"google pay"'}
  - {label: apple_pay_or_google_pay, points: 15, when: '"top* up" AND (apple OR google OR service*)'}
  - {label: apple_pay_or_google_pay, points: 10, when: '"top* up" AND pay'}

  - {label: atm_support, points: 14, when: '(atm* OR withdraw*) AND (use OR accept*) AND NOT cash AND NOT fee*'}
  - {label: atm_support, points: 12, when: '(atm* OR withdraw*) AND (where OR which OR closest OR find* OR locations)'}
  - {label: atm_support, points: 11, when: 'card* AND atms AND NOT declin*'}
  - {label: atm_support, points: 8, when: 'atm* AND mastercard*'}

  - {label: automatic_top_up, points: 15, when: '("top* up" OR "add money" OR set) AND (auto OR automatic* OR travel* OR option* OR manual*) AND NOT cheque'}
  - {label: automatic_top_up, points: 13, when: '(option* OR limit* OR low OR function*) AND auto'}
  - {label: automatic_top_up, points: 12, when: 'automatically'}

  - {label: balance_not_updated_after_bank_transfer, points: 10, when: '(transfer* OR bank*) AND @balance_words AND NOT pending'}
  - {label: balance_not_updated_after_bank_transfer, points: 9, when: '(transfer* OR "not") AND updat*'}
  - {label: balance_not_updated_after_bank_transfer, points: 9, when: 'transfer* AND (bank* OR "not") AND long* AND NOT eu'}
  - {label: balance_not_updated_after_bank_transfer, points: 7, when: '(n''t OR show* OR wait*) AND transfer* AND (bank* OR yet)'}

  - {label: balance_not_updated_after_cheque_or_cash_deposit, points: 13, when: '(deposit* OR check*) AND (balance OR "show* up") AND NOT reach*'}
  - {label: balance_not_updated_after_cheque_or_cash_deposit, points: 11, when: '(n''t OR "day* ago" OR "few day*" OR process*) AND cheque*'}
  - {label: balance_not_updated_after_cheque_or_cash_deposit, points: 11, when: '(n''t OR "not") AND (account* OR cash) AND (updat* OR put*)'}
  - {label: balance_not_updated_after_cheque_or_cash_deposit, points: 10, when: '(cash* OR account* OR n''t OR "not" OR money) AND (deposit* OR cheque* OR morning* OR "already sent") AND NOT "top up"'}
  - {label: balance_not_updated_after_cheque_or_cash_deposit, points: 8, when: '(cash* OR "not" OR cheque* OR still) AND (deposit* OR "already sent") AND NOT atm'}

  - {label: beneficiary_not_allowed, points: 13, when: 'beneficiar*'}
  - {label: beneficiary_not_allowed, points: 11, when: '("not" OR n''t) AND transfer* AND (beneficiary OR message* OR error* OR beneficiery OR issu*)'}
  - {label: beneficiary_not_allowed, points: 11, when: '(trying OR let* OR problem*) AND crypto'}
  - {label: beneficiary_not_allowed, points: 11, when: 'transfer* AND ("error* message*" OR beneficiery OR denied OR cant OR didnt OR unsuccessful*)'}
  - {label: beneficiary_not_allowed, points: 6, when: '("not" OR n''t) AND allow*'}
  - {label: beneficiary_not_allowed, points: 6, when: '("not" OR n''t) AND transfer* AND (message* OR "explain* why")'}
  - {label: beneficiary_not_allowed, points: 6, when: 'transfer* AND allow*'}

  - {label: cancel_transfer, points: 13, when: '(transact* OR made OR morning* OR "account* number*" OR rent) AND (cancel* OR wrong* OR revert OR reverse* OR stop* OR incorrect*) AND NOT atm AND NOT charged AND NOT "card* payment*"'}
  - {label: cancel_transfer, points: 13, when: 'transfer* AND (cancel* OR stop* OR reverse*)'}
  - {label: cancel_transfer, points: 8, when: 'tomorrow'}
  - {label: cancel_transfer, points: 3, when: '"cancel* a transact*"'}
  - {label: cancel_transfer, points: 3, when: 'cancel AND NOT refund'}

  - {label: card_about_to_expire, points: 18, when: 'card* AND expir*'}
  - {label: card_about_to_expire, points: 15, when: 'card* AND china'}
  - {label: card_about_to_expire, points: 9, when: 'get* AND (expir* OR china)'}
  - {label: card_about_to_expire, points: 3, when: 'how AND expir*'}

  - {label: card_acceptance, points: 13, when: 'card* AND (use OR pay) AND (where OR anywhere)'}
  - {label: card_acceptance, points: 10, when: 'card AND (accept* OR business*) AND NOT atm* AND NOT payment AND NOT credit*'}
  - {label: card_acceptance, points: 7, when: 'card AND places'}
  - {label: card_acceptance, points: 4, when: 'card* AND business*'}
  - {label: card_acceptance, points: 3, when: 'card* AND where AND accept*'}

  - {label: card_arrival, points: 12, when: 'card* AND track*'}
  - {label: card_arrival, points: 11, when: '@nt_words_2 AND "new card*"'}
  - {label: card_arrival, points: 10, when: 'card AND (deliver* OR mail*)'}
  - {label: card_arrival, points: 9, when: 'card* AND (n''t OR still OR 2) AND (week* OR receiv*)'}
  - {label: card_arrival, points: 8, when: 'card* AND "still waiting"'}
  - {label: card_arrival, points: 8, when: 'card* AND n''t AND arriv*'}
  - {label: card_arrival, points: 7, when: 'card* AND (yet OR wait*) AND (arriv* OR deliver*)'}
  - {label: card_arrival, points: 6, when: 'arriv* AND never'}
  - {label: card_arrival, points: 6, when: 'card AND ordered'}
  - {label: card_arrival, points: 6, when: 'tracking'}
  - {label: card_arrival, points: 5, when: 'number* AND track*'}

  - {label: card_delivery_estimate, points: 12, when: 'card AND expect'}
  - {label: card_delivery_estimate, points: 10, when: 'deliver* AND NOT pin AND NOT cards'}
  - {label: card_delivery_estimate, points: 9, when: '(card* OR us) AND "how long" AND NOT payment AND NOT cost*'}
  - {label: card_delivery_estimate, points: 8, when: '(deliver* OR date*) AND (specif* OR certain*)'}
  - {label: card_delivery_estimate, points: 8, when: 'card* AND quick*'}
  - {label: card_delivery_estimate, points: 8, when: 'card* AND soon AND NOT expir*'}
  - {label: card_delivery_estimate, points: 7, when: 'card* AND arrive'}
  - {label: card_delivery_estimate, points: 5, when: 'card* AND ship*'}
  - {label: card_delivery_estimate, points: 3, when: 'long* AND deliver*'}

  - {label: card_linking, points: 17, when: 'card* AND found'}
  - {label: card_linking, points: 15, when: 'card* AND (link* OR reactivat*)'}
  - {label: card_linking, points: 15, when: 'card* AND how AND app'}
  - {label: card_linking, points: 13, when: 'card* AND (back OR receiv* OR "show up" OR want*) AND app'}
  - {label: card_linking, points: 7, when: 'link'}

  - {label: card_not_working, points: 11, when: 'card* AND broke*'}
  - {label: card_not_working, points: 11, when: 'card* AND work* AND NOT declin* AND NOT atm AND NOT payment AND NOT "top up" AND NOT disposable'}
  - {label: card_not_working, points: 10, when: 'card* AND (can''t OR able OR try OR work) AND use'}

  - {label: card_payment_fee_charged, points: 9, when: '(card OR payment OR know* OR transact*) AND fee AND NOT withdraw*'}
  - {label: card_payment_fee_charged, points: 9, when: '(charg* OR fee* OR extra*) AND ("using my card" OR no)'}
  - {label: card_payment_fee_charged, points: 9, when: '(payment* OR paying OR pay OR future) AND (fee* OR addition* OR charge OR charges OR "getting charged")'}
  - {label: card_payment_fee_charged, points: 8, when: '(card* OR fee*) AND (why OR when OR extra OR using OR know* OR additional) AND charg* AND NOT atm'}
  - {label: card_payment_fee_charged, points: 8, when: 'card* AND (fee* OR extra* OR why) AND (paid OR pay)'}
  - {label: card_payment_fee_charged, points: 5, when: 'card* AND (why OR when) AND (charg* OR fee*)'}

  - {label: card_payment_not_recognised, points: 12, when: 'payment* AND (statement OR name* OR strange OR unknown)'}
  - {label: card_payment_not_recognised, points: 11, when: '(card* OR charg*) AND recogniz*'}
  - {label: card_payment_not_recognised, points: 10, when: '(card* OR someone) AND payment* AND (access* OR definitely)'}
  - {label: card_payment_not_recognised, points: 10, when: '(n''t OR "not" OR show*) AND (app OR make* OR recogniz* OR know* OR recognise) AND payment* AND NOT fee* AND NOT cancel AND NOT disput* AND NOT declined AND NOT debit*'}
  - {label: card_payment_not_recognised, points: 10, when: 'card* AND (day* OR n''t) AND freez*'}

  - {label: card_payment_wrong_exchange_rate, points: 19, when: '(purchas* OR payment* OR bought OR bad OR error*) AND "exchang* rate*"'}
  - {label: card_payment_wrong_exchange_rate, points: 14, when: '@wrong_words AND (exchang* OR currenc* OR foreign) AND NOT crypto AND NOT cash AND NOT atm'}

  - {label: card_swallowed, points: 14, when: '(card* OR stuck) AND atm AND NOT cash AND NOT declin* AND NOT pin'}
  - {label: card_swallowed, points: 8, when: 'swallow*'}
  - {label: card_swallowed, points: 6, when: 'card* AND (atm OR machine) AND back'}
  - {label: card_swallowed, points: 6, when: 'card* AND machine* AND NOT declin*'}
  - {label: card_swallowed, points: 5, when: 'card* AND inside'}

  - {label: cash_withdrawal_charge, points: 15, when: '@charged_words AND (withdraw* OR cash* OR atm* OR withdrew OR taking) AND NOT currenc* AND NOT countr* AND NOT amount'}
  - {label: cash_withdrawal_charge, points: 11, when: '(withdraw* OR cash* OR "charg* a fee*") AND free'}
  - {label: cash_withdrawal_charge, points: 10, when: '(charg* OR fee*) AND ("cash* withdraw*" OR withdrawing OR withdrawals OR took)'}
  - {label: cash_withdrawal_charge, points: 4, when: 'cash* AND (charged OR "extra* fee*")'}

  - {label: cash_withdrawal_not_recognised, points: 14, when: '@app_words AND (withdraw* OR cash* OR wallet OR withdrew) AND NOT deposit*'}
  - {label: cash_withdrawal_not_recognised, points: 11, when: '(n''t OR cash* OR "not") AND withdraw* AND (recogniz* OR remember OR authoriz*)'}
  - {label: cash_withdrawal_not_recognised, points: 9, when: '(n''t OR "not") AND withdraw* AND NOT atm* AND NOT fee*'}

  - {label: change_pin, points: 16, when: '(chang* OR want* OR think*) AND pin*'}
  - {label: change_pin, points: 12, when: '"new pin"'}
  - {label: change_pin, points: 8, when: 'change AND NOT currenc* AND NOT exchange AND NOT balance'}
  - {label: change_pin, points: 6, when: 'atm* AND chang*'}

  - {label: compromised_card, points: 13, when: 'card* AND transact* AND (someone OR stole* OR never)'}
  - {label: compromised_card, points: 9, when: '(card* OR transact*) AND (using OR think* OR used OR might) AND (someone OR never OR somebody) AND NOT withdraw*'}
  - {label: compromised_card, points: 9, when: 'fraud OR hacked'}
  - {label: compromised_card, points: 7, when: 'card* AND used AND permission'}
  - {label: compromised_card, points: 4, when: 'card* AND someone AND NOT withdraw*'}

  - {label: contactless_not_working, points: 18, when: 'contactless'}

  - {label: country_support, points: 13, when: 'card* AND (live* OR eu OR resident* OR reside)'}
  - {label: country_support, points: 13, when: 'card* AND uk'}
  - {label: country_support, points: 8, when: 'countr* AND NOT exchange AND NOT fee* AND NOT pending'}
  - {label: country_support, points: 6, when: 'countries OR live*'}

  - {label: declined_card_payment, points: 11, when: '(declin* OR work* OR fail* OR accepted OR reject* OR accept) AND (payment* OR store* OR shop*) AND NOT pending'}
  - {label: declined_card_payment, points: 7, when: '(card* OR pay) AND shop*'}
  - {label: declined_card_payment, points: 6, when: 'card* AND declin* AND NOT "top up" AND NOT atm'}
  - {label: declined_card_payment, points: 5, when: '(card* OR know*) AND why AND declin*'}

  - {label: declined_cash_withdrawal, points: 13, when: '(atm* OR withdraw) AND (cancelled OR let* OR denied)'}
  - {label: declined_cash_withdrawal, points: 12, when: '(atm* OR withdraw* OR cash*) AND @declined_words AND NOT amount AND NOT cancel AND NOT deposit* AND NOT pending AND NOT pound*'}
  - {label: declined_cash_withdrawal, points: 11, when: '(why OR n''t OR "not") AND (cash* OR withdraw* OR money) AND (atm* OR declined) AND NOT charged AND NOT pending'}
  - {label: declined_cash_withdrawal, points: 10, when: 'atm* AND (work* OR "get money out" OR "withdraw money" OR declining)'}
  - {label: declined_cash_withdrawal, points: 3, when: 'withdraw* AND declin*'}

  - {label: declined_transfer, points: 16, when: 'transfer* AND (declin* OR unsupported)'}
  - {label: declined_transfer, points: 13, when: '(declin* OR details) AND (transfers OR buy OR online)'}
  - {label: declined_transfer, points: 7, when: 'declin* AND message'}

  - {label: direct_debit_payment_not_recognised, points: 11, when: '(n''t OR payment* OR "not" OR transact*) AND (debit* OR disput*)'}
  - {label: direct_debit_payment_not_recognised, points: 9, when: 'debit AND NOT credit*'}
  - {label: direct_debit_payment_not_recognised, points: 5, when: 'direct*'}

  - {label: disposable_card_limits, points: 17, when: '(limit* OR using OR "how many") AND "virtual card*"'}
  - {label: disposable_card_limits, points: 16, when: 'cards AND (restrictions OR day)'}
  - {label: disposable_card_limits, points: 13, when: '"dispos* card*"'}
  - {label: disposable_card_limits, points: 12, when: 'card* AND dispos* AND ("how many" OR maximum)'}
  - {label: disposable_card_limits, points: 5, when: 'card* AND dispos* AND limit*'}
  - {label: disposable_card_limits, points: 2, when: 'cards AND limit*'}

  - {label: edit_personal_details, points: 18, when: '(details OR need* OR name* OR address* OR inform* OR adress) AND (chang* OR edit* OR updat* OR modif*) AND NOT pin'}
  - {label: edit_personal_details, points: 13, when: 'address'}
  - {label: edit_personal_details, points: 6, when: 'details'}
  - {label: edit_personal_details, points: 5, when: 'personal'}

  - {label: exchange_charge, points: 17, when: '(exchang* OR currenc*) AND discount*'}
  - {label: exchange_charge, points: 13, when: '(charg* OR exchanging OR fee* OR cost*) AND (currencies OR foreign)'}
  - {label: exchange_charge, points: 13, when: '(fee* OR extra* OR charge OR cost*) AND exchang*'}
  - {label: exchange_charge, points: 10, when: 'exchang* AND (currency OR "how much" OR pay)'}
  - {label: exchange_charge, points: 2, when: 'charg* AND exchang* AND currenc*'}

  - {label: exchange_rate, points: 12, when: '(what OR how OR know* OR current* OR explain*) AND exchang* AND NOT currenc* AND NOT amount AND NOT fee* AND NOT cash'}
  - {label: exchange_rate, points: 9, when: 'where AND "exchang* rate*"'}
  - {label: exchange_rate, points: 8, when: '"exchange rates"'}
  - {label: exchange_rate, points: 3, when: 'what AND "exchang* rate*"'}

  - {label: exchange_via_app, points: 18, when: 'gbp AND (usd OR aud)'}
  - {label: exchange_via_app, points: 10, when: '(app OR chang* OR exchanged OR convert*) AND (currencies OR currency)'}
  - {label: exchange_via_app, points: 10, when: '(how OR possibl* OR types) AND exchang* AND currenc*'}
  - {label: exchange_via_app, points: 7, when: 'exchang* AND app AND NOT crypto'}
  - {label: exchange_via_app, points: 6, when: '"exchange currencies"'}

  - {label: extra_charge_on_statement, points: 13, when: '1 OR pound'}
  - {label: extra_charge_on_statement, points: 9, when: '(charg* OR state*) AND (dollar* OR small)'}
  - {label: extra_charge_on_statement, points: 8, when: '(charg* OR fee*) AND (1 OR "extra pound" OR dollar* OR small OR 1l)'}
  - {label: extra_charge_on_statement, points: 8, when: '(fee* OR charg*) AND (state* OR purchased) AND NOT debit*'}
  - {label: extra_charge_on_statement, points: 8, when: 'why AND charge AND extra*'}
  - {label: extra_charge_on_statement, points: 6, when: '(extra* OR fee*) AND state*'}

  - {label: failed_transfer, points: 11, when: '(transfer OR fail* OR mortgage) AND @tried_words AND NOT message* AND NOT countr* AND NOT declined AND NOT "top* up" AND NOT pending'}
  - {label: failed_transfer, points: 10, when: '(transfer OR money OR message*) AND (fail* OR reject* OR mortgage)'}
  - {label: failed_transfer, points: 3, when: 'transfer* AND fail*'}

  - {label: fiat_currency_support, points: 15, when: '"fiat currenc*" OR eur'}
  - {label: fiat_currency_support, points: 13, when: '(currenc* OR what) AND hold*'}
  - {label: fiat_currency_support, points: 11, when: '(what OR multiple) AND currencies AND NOT cards AND NOT "top up"'}
  - {label: fiat_currency_support, points: 11, when: 'currenc* AND (support* OR which OR many OR types) AND NOT accept'}

  - {label: get_disposable_virtual_card, points: 13, when: '("virtual card*" OR how OR get* OR tell* OR use) AND dispos* AND NOT limit* AND NOT reject*'}
  - {label: get_disposable_virtual_card, points: 7, when: 'how AND "virtual card*" AND dispos*'}

  - {label: get_physical_card, points: 13, when: '@card_words AND pin* AND NOT atm AND NOT change'}

  - {label: getting_spare_card, points: 14, when: 'card* AND daughter'}
  - {label: getting_spare_card, points: 13, when: '(more OR how OR extra* OR like OR need*) AND cards AND NOT disposable AND NOT order*'}
  - {label: getting_spare_card, points: 13, when: 'card* AND (second* OR addition*) AND NOT charged AND NOT payment'}
  - {label: getting_spare_card, points: 13, when: 'card* AND another'}
  - {label: getting_spare_card, points: 10, when: 'spare'}
  - {label: getting_spare_card, points: 9, when: 'card* AND (send* OR get) AND more'}

  - {label: getting_virtual_card, points: 17, when: '"virtual card*" AND NOT disposable AND NOT limit*'}

  - {label: lost_or_stolen_card, points: 11, when: 'card* AND stole*'}
  - {label: lost_or_stolen_card, points: 10, when: 'card* AND lost AND NOT found AND NOT reactivat*'}
  - {label: lost_or_stolen_card, points: 10, when: 'card* AND missing'}
  - {label: lost_or_stolen_card, points: 3, when: 'card AND help* AND lost'}

  - {label: lost_or_stolen_phone, points: 16, when: 'phone'}
  - {label: lost_or_stolen_phone, points: 13, when: '(use OR access*) AND (mugged OR stole*)'}

  - {label: order_physical_card, points: 10, when: '"physical card" OR real'}
  - {label: order_physical_card, points: 9, when: '(deliver* OR where) AND cards'}
  - {label: order_physical_card, points: 9, when: 'card* AND actual'}

  - {label: passcode_forgotten, points: 16, when: 'passcode'}
  - {label: passcode_forgotten, points: 15, when: 'password'}
  - {label: passcode_forgotten, points: 13, when: 'code AND NOT verif*'}
  - {label: passcode_forgotten, points: 4, when: 'n''t AND (passcode OR password)'}
  - {label: passcode_forgotten, points: 3, when: 'forgot*'}

  - {label: pending_card_payment, points: 12, when: '(card* OR mean*) AND pending AND NOT second*'}
  - {label: pending_card_payment, points: 12, when: '(pending OR long* OR yet OR "why hasn''t" OR clear*) AND (payment* OR purchas*) AND NOT second* AND NOT item AND NOT statement'}
  - {label: pending_card_payment, points: 6, when: '(payment* OR purchas* OR bought) AND (pending OR processed OR waiting) AND NOT charged'}

  - {label: pending_cash_withdrawal, points: 18, when: '(pending OR still OR deposit*) AND (atm OR machine* OR progress)'}
  - {label: pending_cash_withdrawal, points: 12, when: '(pending OR show* OR still OR waiting) AND withdraw*'}
  - {label: pending_cash_withdrawal, points: 12, when: 'cash* AND (long* OR "still pending" OR show OR "still show*")'}
  - {label: pending_cash_withdrawal, points: 9, when: '(cash* OR withdraw*) AND (pending OR taking)'}
  - {label: pending_cash_withdrawal, points: 6, when: '(pending OR cash*) AND transact* AND still'}

  - {label: pending_top_up, points: 15, when: '@pending_words AND ("top* up" OR ups)'}
  - {label: pending_top_up, points: 9, when: '("top up" OR "topping up") AND (gone OR time OR taking OR come* OR says)'}

  - {label: pending_transfer, points: 13, when: 'transfer* AND (pending OR still OR seller* OR waiting)'}

  - {label: pin_blocked, points: 13, when: '@blocked_words AND pin*'}
  - {label: pin_blocked, points: 13, when: 'pin* AND (unblock* OR unlock*)'}
  - {label: pin_blocked, points: 12, when: 'unblock*'}
  - {label: pin_blocked, points: 7, when: 'how AND block*'}
  - {label: pin_blocked, points: 6, when: 'blocked'}
  - {label: pin_blocked, points: 6, when: 'help* AND block*'}

  - {label: receiving_money, points: 16, when: 'salary OR employer'}
  - {label: receiving_money, points: 11, when: 'money AND send* AND friend'}
  - {label: receiving_money, points: 7, when: 'friend* AND "send me money"'}
  - {label: receiving_money, points: 5, when: 'how AND money AND send*'}

  - {label: request_refund, points: 12, when: '(refund* OR cancel* OR just OR "money back" OR return) AND (item* OR purchas* OR bought OR order* OR product* OR policy) AND NOT charged'}
  - {label: request_refund, points: 9, when: 'refund* AND NOT state* AND NOT direct* AND NOT asked'}

  - {label: 'reverted_card_payment?', points: 11, when: '(payment* OR seller* OR purchased) AND @cancel_words AND NOT refund AND NOT credit* AND NOT recogniz*'}
  - {label: 'reverted_card_payment?', points: 10, when: '(payment* OR card*) AND revert*'}
  - {label: 'reverted_card_payment?', points: 7, when: '(payment* OR return*) AND (revert* OR cancelled OR issu*)'}

  - {label: supported_cards_and_currencies, points: 12, when: '(card* OR accept* OR add OR "top* up") AND currenc*'}
  - {label: supported_cards_and_currencies, points: 11, when: '(accept* OR support* OR use OR add OR fund*) AND (cards OR american* OR credit* OR methods) AND NOT disposable AND NOT apple'}
  - {label: supported_cards_and_currencies, points: 11, when: 'card* AND (credit* OR only) AND (us OR other)'}
  - {label: supported_cards_and_currencies, points: 7, when: 'card* AND support'}
  - {label: supported_cards_and_currencies, points: 5, when: 'card AND support*'}

  - {label: terminate_account, points: 16, when: 'account* AND (delete* OR clos* OR terminat*)'}
  - {label: terminate_account, points: 10, when: '(account* OR want*) AND service*'}
  - {label: terminate_account, points: 6, when: 'account* AND company'}

  - {label: top_up_by_bank_transfer_charge, points: 15, when: '(charg* OR fee*) AND (receiving OR "sepa transfer*" OR "top* off" OR "bank* transfer*")'}
  - {label: top_up_by_bank_transfer_charge, points: 12, when: '(transfer* OR receiv*) AND (swift OR cost OR "how much" OR "topping up" OR fees OR charges)'}
  - {label: top_up_by_bank_transfer_charge, points: 10, when: 'transfer* AND @charged_words AND "top* up"'}
  - {label: top_up_by_bank_transfer_charge, points: 4, when: 'transfer* AND (charg* OR fee*) AND ("top* up" OR "top* off")'}

  - {label: top_up_by_card_charge, points: 16, when: 'card* AND (charg* OR fee* OR "how much" OR extra*) AND ("top* up" OR international* OR us OR european)'}
  - {label: top_up_by_card_charge, points: 12, when: '(charg* OR fee* OR cost* OR free) AND ("top* up" OR add OR ups OR adding)'}
  - {label: top_up_by_card_charge, points: 11, when: 'card* AND "top* up" AND us'}

  - {label: top_up_by_cash_or_cheque, points: 14, when: '("top* up" OR accept* OR add OR send) AND (cheque* OR cash* OR check*)'}

  - {label: top_up_failed, points: 11, when: '"top* up" AND @work_words AND NOT crypto AND NOT pending'}
  - {label: top_up_failed, points: 10, when: 'card AND "top* up" AND (declin* OR going OR tried OR happen* OR attempt*)'}

  - {label: top_up_limits, points: 17, when: '("top* up" OR ups) AND @limit_words AND NOT auto AND NOT cost*'}
  - {label: top_up_limits, points: 10, when: '"top* up" AND (often OR times)'}
  - {label: top_up_limits, points: 3, when: '"top* up" AND limit*'}

  - {label: top_up_reverted, points: 15, when: '("top* up" OR explain* OR topup) AND (revert* OR cancel* OR returned)'}
  - {label: top_up_reverted, points: 13, when: '(what OR why OR hi) AND (money OR went) AND "top* up"'}
  - {label: top_up_reverted, points: 10, when: '(money OR system) AND ("top* up" OR topup) AND (but OR problem*)'}

  - {label: topping_up_by_card, points: 14, when: 'card* AND transfer* AND credit'}
  - {label: topping_up_by_card, points: 13, when: '(card* OR tried) AND money AND "top* up" AND NOT crypto'}
  - {label: topping_up_by_card, points: 12, when: '("top* up" OR add) AND (friend* OR see OR people)'}
  - {label: topping_up_by_card, points: 11, when: '"top* up" AND (wallet OR else)'}

  - {label: transaction_charged_twice, points: 16, when: 'twice'}
  - {label: transaction_charged_twice, points: 15, when: 'charg* AND (double* OR multiple)'}
  - {label: transaction_charged_twice, points: 14, when: 'duplicate*'}
  - {label: transaction_charged_twice, points: 13, when: '(charg* OR transact* OR payment*) AND (once OR again)'}
  - {label: transaction_charged_twice, points: 11, when: '(transact* OR charg*) AND times'}
  - {label: transaction_charged_twice, points: 10, when: '(charg* OR transact*) AND same'}
  - {label: transaction_charged_twice, points: 9, when: 'charg* AND two'}
  - {label: transaction_charged_twice, points: 6, when: 'charg* AND second'}
  - {label: transaction_charged_twice, points: 6, when: 'charg* AND transact* AND NOT fee* AND NOT disput*'}
  - {label: transaction_charged_twice, points: 6, when: 'transact* AND multiple'}

  - {label: transfer_fee_charged, points: 11, when: '(transfer* OR abroad OR overseas OR unexpected*) AND (fee OR charg* OR fees OR amount) AND NOT exchange AND NOT "top* up"'}
  - {label: transfer_fee_charged, points: 4, when: '(transfer* OR seen) AND (fee OR extra* OR free OR amount OR than OR addition*)'}

  - {label: transfer_into_account, points: 8, when: '(account* OR bank*) AND transfer* AND "top* up"'}
  - {label: transfer_into_account, points: 8, when: '(transfer* OR money OR fund*) AND account* AND (bank* OR move)'}
  - {label: transfer_into_account, points: 7, when: 'how AND (account* OR bank) AND transfer*'}
  - {label: transfer_into_account, points: 5, when: '(account* OR bank*) AND "transfer* money" AND NOT countr*'}
  - {label: transfer_into_account, points: 5, when: 'account* AND transfer* AND (money OR fund*) AND NOT cancel* AND NOT countr*'}
  - {label: transfer_into_account, points: 4, when: 'account AND (money OR fund*) AND another'}
  - {label: transfer_into_account, points: 4, when: 'account* AND transferring'}
  - {label: transfer_into_account, points: 3, when: 'account* AND transfer* AND want'}

  - {label: transfer_not_received_by_recipient, points: 15, when: 'transfer AND ("not" OR "day* ago") AND (check* OR within)'}
  - {label: transfer_not_received_by_recipient, points: 10, when: '(money OR transfer* OR transact* OR "not") AND @friend_words AND NOT details'}
  - {label: transfer_not_received_by_recipient, points: 10, when: '(transact* OR sent OR "day* ago") AND @friend_words_2 AND NOT eu'}
  - {label: transfer_not_received_by_recipient, points: 6, when: 'transfer* AND (friend* OR receiv*) AND take'}

  - {label: transfer_timing, points: 10, when: 'transfer* AND (us OR european)'}
  - {label: transfer_timing, points: 9, when: 'transfer* AND (china OR fast*)'}
  - {label: transfer_timing, points: 8, when: '(how OR when OR time*) AND (europe OR reach*)'}
  - {label: transfer_timing, points: 8, when: '(transfer OR transfers) AND @china_words'}
  - {label: transfer_timing, points: 7, when: '(take OR time*) AND (europe OR transferred)'}
  - {label: transfer_timing, points: 3, when: 'transfer* AND europe'}

  - {label: unable_to_verify_identity, points: 12, when: '@nt_words_3 AND identity'}
  - {label: unable_to_verify_identity, points: 12, when: '(verif* OR n''t) AND (id OR identif* OR fail*)'}

  - {label: verify_my_identity, points: 8, when: '(what OR check* OR show) AND (identity OR id)'}
  - {label: verify_my_identity, points: 7, when: '(what OR how) AND (verif* OR check* OR validat*) AND (identity OR document* OR id)'}
  - {label: verify_my_identity, points: 7, when: 'identity AND (verify OR document*)'}
  - {label: verify_my_identity, points: 6, when: 'what AND need* AND verification'}

  - {label: verify_source_of_funds, points: 14, when: 'source*'}
  - {label: verify_source_of_funds, points: 12, when: 'where AND (fund* OR come* OR came OR avail*) AND NOT fee'}
  - {label: verify_source_of_funds, points: 11, when: 'verif* AND fund*'}
  - {label: verify_source_of_funds, points: 8, when: '"fund* come*" OR "see where"'}

  - {label: verify_top_up, points: 19, when: '("top* up" OR card* OR code OR ups) AND (verif* OR authenticat*)'}
  - {label: verify_top_up, points: 9, when: '"top* up" AND where AND code'}

  - {label: virtual_card_not_working, points: 18, when: '(work* OR can''t OR reject*) AND ("virtual card" OR dispos*)'}

  - {label: visa_or_mastercard, points: 14, when: 'visa'}
  - {label: visa_or_mastercard, points: 12, when: 'mastercard* AND NOT atm*'}
  - {label: visa_or_mastercard, points: 4, when: 'get* AND (visa OR mastercard*)'}

  - {label: why_verify_identity, points: 13, when: 'account* AND use AND verif*'}
  - {label: why_verify_identity, points: 11, when: '(use OR check OR requir*) AND (identity OR identif*)'}
  - {label: why_verify_identity, points: 10, when: '(why OR verification OR details OR reason*) AND identity'}
  - {label: why_verify_identity, points: 8, when: 'why AND need* AND (identity OR id)'}
  - {label: why_verify_identity, points: 6, when: 'why AND many'}

  - {label: wrong_amount_of_cash_received, points: 11, when: '(atm OR cash OR 20 OR asked) AND (amount OR only OR than OR gave OR give OR less) AND NOT exchang*'}
  - {label: wrong_amount_of_cash_received, points: 10, when: '(cash* OR withdraw*) AND (receiv* OR wanted)'}
  - {label: wrong_amount_of_cash_received, points: 10, when: '(got* OR wrong OR received OR incorrect*) AND (atm OR 20)'}
  - {label: wrong_amount_of_cash_received, points: 9, when: '(atm* OR cash* OR money OR wrong* OR withdraw*) AND (amount OR request* OR gave OR asked) AND NOT exchang* AND NOT declined'}

  - {label: wrong_exchange_rate_for_cash_withdrawal, points: 18, when: '(cash* OR withdraw* OR atm* OR expected) AND (exchang* OR currenc* OR holiday* OR abroad OR countr*)'}
  - {label: wrong_exchange_rate_for_cash_withdrawal, points: 13, when: '("exchang* rate*" OR "cash* withdraw*") AND (wrong* OR think*) AND NOT item'}
