from clausewise import RuleClassifier, lab, load_corpus

CORPUS = load_corpus("sample")


def test_a_taught_student_learns_from_unlabelled_texts_and_never_sees_a_test_text():
    train, test = CORPUS.train, CORPUS.test
    answers, asked = dict(zip(CORPUS.pooled.text, CORPUS.pooled.label, strict=True)), set()

    def teacher(texts):
        asked.update(texts)
        return [answers.get(text, "positive") for text in texts]

    student, few = RuleClassifier(n_clauses=20, n_epochs=3, random_state=0), train[:20]
    trial = lab.taught_trial(student, few, [*train.text[20:], *test.text], test, teacher)
    outcome = trial.function(**trial.settings)
    assert set(train.text[20:]) <= asked
    assert not set(test.text) & asked
    assert outcome.arrays["test"].shape == (len(test),)


def test_taught_and_untaught_trials_share_one_table():
    student, few = RuleClassifier(n_clauses=20, n_epochs=2, random_state=0), CORPUS.train[:40]
    teacher = RuleClassifier(n_clauses=20, n_epochs=2, random_state=0).fit(
        CORPUS.train.text, CORPUS.train.label
    )
    trials = [
        lab.rule_trial(student, few, {"test": CORPUS.test}, method="alone"),
        lab.taught_trial(student, few, CORPUS.train.text[40:], CORPUS.test, teacher, method="taught"),
    ]
    results, curves = lab.run_rule_trials(trials, n_jobs=1)
    assert lab.score_fits(results, "method", against="alone").gain.notna().tolist() == [False, True]
    assert set(curves.method) == {"alone"}
