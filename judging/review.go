package judging

import (
	"context"
	"runtime"
	"time"

	"plumbline/ground"
)

// Brief is what one answer is checked against, and within which bounds.
type Brief struct {
	Question string
	// UserWords is all that the user has said.
	UserWords string
	Sources   []ground.Passage
	// Debug keeps outside judges' replies in the citations.
	Debug bool
	// CitationsOptional judges a claim with no marker against all the sources together.
	CitationsOptional bool
	MaxPairs          int
	// Timeout runs from the answer's last token.
	Timeout time.Duration
	// Wake, if set, is signalled without blocking whenever a verdict is ready.
	Wake chan<- struct{}
}

// Review checks the claims of one answer while it is still being written.
// One goroutine uses it, and must call Close.
type Review struct {
	judge   *Judge
	brief   Brief
	sources map[int]ground.Passage
	// testimony is what the user declares.
	testimony ground.Passage
	// asked is all the user's words, which may excuse a figure or a quotation.
	asked  string
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
	// reserved is the most pairs that the claims so far can use.
	reserved int
	last     *Pending
}

// Pending is a claim whose verdict may still be on its way.
type Pending struct {
	claim ground.Claim
	done  chan struct{}
	// spent counts the pairs of this and all earlier claims, once done is closed.
	spent int
}

// Ready reports whether Claim would return at once.
func (p *Pending) Ready() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// Claim waits for the verdict.
func (p *Pending) Claim() ground.Claim {
	<-p.done
	return p.claim
}

// Review starts the check of one answer. Cancelling ctx leaves its open claims unchecked.
func (j *Judge) Review(ctx context.Context, brief Brief) *Review {
	r := &Review{judge: j, brief: brief, sources: make(map[int]ground.Passage, len(brief.Sources))}
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	for _, source := range brief.Sources {
		r.sources[source.N] = source
	}
	r.testimony, r.asked = Testimony(brief.UserWords), brief.Question+"\n"+brief.UserWords
	r.Restart()
	return r
}

// Restart gives the pair budget back, for when all the claims so far turn out to be reasoning.
func (r *Review) Restart() {
	r.reserved, r.last = 0, &Pending{done: make(chan struct{})}
	close(r.last.done)
}

// Submit starts checking a factual segment. Verdicts become ready in order, and
// the pair budget is spent in order, so timing never decides which claims get it.
func (r *Review) Submit(segment ground.Segment) *Pending {
	inquiry := r.inquiry(segment)
	earlier, pending := r.last, &Pending{done: make(chan struct{})}
	r.last, r.reserved = pending, r.reserved+inquiry.mostPairs()
	surelyFits := r.reserved <= r.brief.MaxPairs
	go func() {
		growStack()
		inquiry.budget = inquiry.mostPairs()
		if !surelyFits {
			<-earlier.done
			inquiry.budget = r.brief.MaxPairs - earlier.spent
		}
		pending.claim = inquiry.run(r.ctx)
		<-earlier.done
		pending.spent = earlier.spent + inquiry.spent
		close(pending.done)
		select {
		case r.brief.Wake <- struct{}{}:
		default:
		}
	}()
	return pending
}

// growStack makes a new goroutine's stack big enough for the exact checks in
// one step, while there is next to nothing on it to copy.
//
//go:noinline
func growStack() {
	var room [12 << 10]byte
	runtime.KeepAlive(&room)
}

// Unchecked returns a claim that is not to be judged, for the given reason.
func (r *Review) Unchecked(segment ground.Segment, reason ground.Failure) *Pending {
	pending := &Pending{claim: r.inquiry(segment).abandon(reason), done: make(chan struct{})}
	close(pending.done)
	return pending
}

// LastToken starts the clock.
func (r *Review) LastToken() {
	r.timer = time.AfterFunc(r.brief.Timeout, func() { r.cancel(ground.Timeout) })
}

// Close stops whatever is still being judged.
func (r *Review) Close() {
	if r.timer != nil {
		r.timer.Stop()
	}
	r.cancel(ground.Cancelled)
}
