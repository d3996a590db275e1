# yaml-language-server: $schema=../dist/schemas/settings.schema.json

# jevreg calls this function with each case's input, and answers the calls that it makes.
run: triage.py#triage

# A built-in model that counts shared words, so that this suite runs with no key. It is not Jev.
# To ask the model that triage.py names, remove this line and set TYPESAFE_API_KEY.
model: offline

# What the function returns.
outputs:
  action:
    values: [page, queue, close]
    # By true label, then by decision. A mistake costs 1 unless it is listed.
    costs: { page: 10, queue: { close: 3 } }
  team:
    values: [billing, technical, account, key_accounts, other, null]
