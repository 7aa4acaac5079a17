# The search around the defaults of RuleClassifier(fuzzy=False), which are k=0 here. It never reads the test set.
# Run it for each corpus: clausewise run search --set dataset=r8 --output outputs/search-r8
dataset: mr
vectors: glove.6B.50d
test_on: training
validation_share: 0.0
classifier: {fuzzy: false}
neighbours: [0]
similarities: []
variants:
  one epoch votes: {voting_epochs: 1}
  no dropping: {drop: 0.0}
  unweighted, T=100: {weighted: false, vote_limit: 100}
  T=100: {vote_limit: 100}
  T=3000: {vote_limit: 3000}
  s=3: {specificity: 3.0}
  no pairs: {pairs: false}
  by frequency: {selection: frequency}
  4000 features: {max_features: 4000}
  3 neighbours: {neighbours: 3}
  3 neighbours, vetoed: {neighbours: 3, veto: true}
  3 neighbours, closed: {neighbours: 3, vocabulary: closed}
seeds: [0]
label_counts: []
read_rules: false
