// Runs the engine's worker in Node.js. It answers each line of standard input with a line of output.
const fs = require("node:fs");
const readline = require("node:readline");
const vm = require("node:vm");

async function main(workerFile, wasmFile) {
  globalThis.self = globalThis;
  globalThis.postMessage = (answer) => console.log(typeof answer === "string" ? answer : JSON.stringify(answer));
  vm.runInThisContext(fs.readFileSync(workerFile, "utf8"));
  await onmessage({ data: await WebAssembly.compile(fs.readFileSync(wasmFile)) });
  for await (const line of readline.createInterface({ input: process.stdin })) await onmessage({ data: line });
}

main(...process.argv.slice(2));
