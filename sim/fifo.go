package sim

// FIFO is a first-in, first-out queue that reuses its memory. The zero value
// is empty.
type FIFO[T any] struct {
	items []T
	head  int
}

// Len returns the number of items waiting.
func (f *FIFO[T]) Len() int { return len(f.items) - f.head }

// All returns the items, oldest first. The slice is valid until the next change.
func (f *FIFO[T]) All() []T { return f.items[f.head:] }

// Push adds an item at the back.
func (f *FIFO[T]) Push(item T) {
	if len(f.items) == cap(f.items) && f.head > len(f.items)/2 {
		n := copy(f.items, f.items[f.head:])
		clear(f.items[n:])
		f.items, f.head = f.items[:n], 0
	}
	f.items = append(f.items, item)
}

// Pop removes and returns the oldest item. The queue must not be empty.
func (f *FIFO[T]) Pop() T {
	var zero T
	item := f.items[f.head]
	f.items[f.head] = zero
	f.head++
	if f.head == len(f.items) {
		f.items, f.head = f.items[:0], 0
	}
	return item
}
