plant:
  podStop: 20s
