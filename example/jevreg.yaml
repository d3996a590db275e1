# yaml-language-server: $schema=../dist/schemas/settings.schema.json

# A built-in model that counts shared words, so that this suite runs with no key. It is not Jev.
# To ask Jev, set TYPESAFE_API_KEY and name a version here, such as jev-1.14.0.
model: offline

questions:
  is_urgent:
    # The decision is yes from this probability up. `jevreg tune` finds the cheapest threshold.
    threshold: 0.5
    # A mistake costs 1 unless it is listed. Missing an urgent ticket is as bad as five false alarms.
    costs: { 1: 5 }
  route:
    costs:
      # By true label, then by decision: a refund waits for days in the bug queue, while a person reads `other` anyway.
      billing: { technical: 3, other: 0.5 }
      sales: 2
    # Red whatever the baseline says.
    limits: { minAccuracy: 0.7, maxOtherRate: 0.3 }
