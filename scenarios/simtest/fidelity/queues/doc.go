// Package queues checks the model's work queues and rate limiters against client-go's and
// controller-runtime's. It has only tests, behind the build tag fidelity, and needs no server.
//
// Both sides are given the same seeded random operations. The real ones run in a
// [testing/synctest] bubble, so their times too are exact, and must agree to the nanosecond.
//
// # What is compared
//
// Each of two tests runs with 300 seeds.
//
// The first covers client-go's rate-limiting queue and controller-runtime's priority queue, with their default
// limiters. It makes 400 operations (add, delayed add, retry, forget, get, done and wait) on up to 12 keys and 4
// workers. After each, it compares which key a worker gets, when, and at what priority; Len; and the metrics of depth,
// adds, retries and time in the queue.
//
// The second covers the exponential and fast/slow limiters, with random settings, and the default limiter with its
// bucket. It makes 1,000 operations (fail, forget and wait) on up to 256 keys, and compares each delay.
//
// # Known differences
//
//   - In the classic queue, timers of the same nanosecond fire in the order they were set. client-go leaves that to
//     its heap, so the test keeps them apart.
//   - The model has two priorities, normal and low, and no shutdown: a crash discards the queue.
//
// This package is not a stable API.
package queues
