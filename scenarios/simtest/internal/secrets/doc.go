// Package secrets hides the values of a trial's Secrets, and copies of them, in what is reported.
//
// A value is shown as "[secret N]", where N counts the distinct values in the order in which the
// trial met them. So a reader can see that a value changed, or that two are equal. Unlike a hash,
// the number cannot be used to test a guess, and it is the same in each run even if the value is random.
//
// # What is masked
//
//   - Every value of data and stringData, and of the annotations, in each version of each Secret.
//   - The values in a Secret's JSON or YAML manifest within any object, as in the annotation
//     kubectl.kubernetes.io/last-applied-configuration.
//   - Plain, base64, hex, quoted or URL-escaped copies of those values, in any object's fields, labels and annotations,
//     and in errors, panics, Events and the names of steps.
//
// A copy of up to 3 bytes is masked only as a whole field or in quotes, and one of 4 or 5 bytes only as a whole word.
// A value that is also an ordinary word, such as postgres, is masked wherever that word occurs in such text, so a
// reader may infer it.
//
// Names and keys are not masked. Nor is what your code derives from a value and keeps outside a Secret, such as a hash
// or one field of a configuration file. Your code gets the true values, as does a result's Reader. simtest keeps no
// log, and does not filter what goes to a Logger that you give it.
//
// This package is not a stable API.
package secrets
