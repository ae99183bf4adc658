clients:
  acme: [example.com/acme]
