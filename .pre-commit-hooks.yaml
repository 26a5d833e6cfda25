- id: credence
  name: Unconfirmed values (Credence)
  entry: credence scan
  language: python
  types: [text]
  require_serial: true
