// The controls of a live page, in #live. They use the page only through `player`, which data.d.ts declares.
