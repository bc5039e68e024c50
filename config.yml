# The reference assistant: a restaurant guide that books tables, with monitoring.
recipe: default.v1
assistant_id: rasa-ssa-reference
language: en

pipeline:
  # First, so that it also shields the components below from empty and huge messages.
  - name: rasa_ssa.components.SentimentScorer
  - name: components.language.LanguageSwitch
  - name: WhitespaceTokenizer
  - name: CountVectorsFeaturizer
  - name: CountVectorsFeaturizer
    analyzer: char_wb
    min_ngram: 2
    max_ngram: 4
  - name: LogisticRegressionClassifier
    max_iter: 500
    ranking_length: 3
  - name: FallbackClassifier
    threshold: 0.5
  - name: components.booking_intent.BookingIntent

policies:
  - name: RulePolicy
  - name: components.outage.OutagePolicy
  - name: rasa_ssa.components.EscalationPolicy
    rules:
      # The built-in rules stay on. This one is the assistant's own.
      components.safety.IllAfterEating: {}
