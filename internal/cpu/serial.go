package cpu

import (
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

// Serial is the sandbox's scheduler. One thread runs at a time and hands on to
// the next in line; the clock is made up and jumps ahead when all threads sleep;
// the random numbers have a fixed seed. So a launch repeats exactly. When no
// thread can ever run again, the main thread fails with ErrDeadlock.
type Serial struct {
	mu     sync.Mutex
	ready  []*Thread
	parked []*Thread
	now    time.Time
	random *rand.ChaCha8
	// running is the ID of the thread whose turn it is.
	running uint64
}

// tick is what each look at the clock adds to it, so that polling loops end.
const tick = time.Microsecond

// NewSerial makes a scheduler whose clock stands at noon on 1 January 2025.
func NewSerial() *Serial {
	return &Serial{now: time.Date(2025, 1, 1, 12, 0, 0, 0, time.UTC), random: rand.NewChaCha8([32]byte{}), running: 1}
}

// Running is the ID of the thread whose turn it is. Only that thread can ask.
func (s *Serial) Running() uint64 { return s.running }

// Start implements Scheduler.
func (s *Serial) Start(t *Thread, body func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ready = append(s.ready, t)
	go func() {
		<-t.parking.wake
		defer s.Leave(t)
		body()
	}()
}

// Park implements Scheduler.
func (s *Serial) Park(t *Thread, deadline time.Time) error {
	s.mu.Lock()
	if t.parking.permit || t.Machine.Stopped() != nil {
		t.parking.permit = false
		s.mu.Unlock()
		return t.Machine.Stopped()
	}
	t.parking.deadline = deadline
	s.parked = append(s.parked, t)
	s.switchFrom(t)
	if t.parking.deadlocked {
		t.parking.deadlocked = false
		return ErrDeadlock
	}
	// Waiting is work too, or a thread that only sleeps would never be stopped.
	const cost = 1000
	if err := t.Spend(cost); err != nil {
		return err
	}
	return t.Machine.Stopped()
}

// Unpark implements Scheduler.
func (s *Serial) Unpark(t *Thread) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.Index(s.parked, t); i >= 0 {
		s.makeReady(i)
	} else {
		t.parking.permit = true
	}
}

// Preempt implements Scheduler.
func (s *Serial) Preempt(t *Thread) {
	s.mu.Lock()
	s.now = s.now.Add(slice * time.Nanosecond)
	if i := s.firstSleeper(); i >= 0 && !s.parked[i].parking.deadline.After(s.now) {
		s.makeReady(i)
	}
	s.ready = append(s.ready, t)
	s.switchFrom(t)
}

// Leave implements Scheduler.
func (s *Serial) Leave(*Thread) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.runNext()
}

// Now implements Scheduler.
func (s *Serial) Now() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now = s.now.Add(tick)
	return s.now
}

// Random implements Scheduler.
func (s *Serial) Random(into []byte) { _, _ = s.random.Read(into) }

// switchFrom releases s.mu and returns when it is t's turn again.
func (s *Serial) switchFrom(t *Thread) {
	s.runNext()
	s.mu.Unlock()
	<-t.parking.wake
}

func (s *Serial) runNext() {
	if len(s.ready) == 0 && len(s.parked) > 0 {
		i := s.firstSleeper()
		if i < 0 {
			i = max(slices.IndexFunc(s.parked, func(t *Thread) bool { return t.ID == 1 }), 0)
			s.parked[i].parking.deadlocked = true
		} else if deadline := s.parked[i].parking.deadline; deadline.After(s.now) {
			s.now = deadline
		}
		s.makeReady(i)
	}
	if len(s.ready) > 0 {
		next := s.ready[0]
		s.ready, s.running = s.ready[1:], next.ID
		next.parking.wake <- struct{}{}
	}
}

func (s *Serial) makeReady(parked int) {
	s.ready = append(s.ready, s.parked[parked])
	s.parked = slices.Delete(s.parked, parked, parked+1)
}

// firstSleeper is the index of the parked thread whose deadline is first, or -1.
func (s *Serial) firstSleeper() int {
	first := -1
	for i, t := range s.parked {
		if deadline := t.parking.deadline; !deadline.IsZero() && (first < 0 || deadline.Before(s.parked[first].parking.deadline)) {
			first = i
		}
	}
	return first
}
