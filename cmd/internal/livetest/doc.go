// Package livetest has only tests, behind the build tag browser. They build loopsim and its WebAssembly engine, and
// use the live page in Chromium and Firefox. Those and Node.js must be on PATH.
//
// This package is not a stable API.
package livetest
