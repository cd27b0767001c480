package outside

import "context"

// Exchange is one finished request to an outside model.
type Exchange struct {
	// Judge is the configured name; Model, the one that was asked for.
	Judge, Model string
	// The token counts are nil where the service reported none.
	InputTokens, OutputTokens *int
	// Raw is the reply's exact body, whether or not it could be parsed.
	Raw string
	// Cached marks a reply that was reused, and so cost nothing.
	Cached bool
}

type recorderKey struct{}

// WithRecorder has every exchange made under ctx reported to record, which
// must be safe for concurrent use. An enclosing recorder is told as well.
func WithRecorder(ctx context.Context, record func(Exchange)) context.Context {
	return context.WithValue(ctx, recorderKey{}, func(exchange Exchange) {
		record(exchange)
		Record(ctx, exchange)
	})
}

// Record reports an exchange to the recorders of ctx, if it has any.
func Record(ctx context.Context, exchange Exchange) {
	if record, ok := ctx.Value(recorderKey{}).(func(Exchange)); ok {
		record(exchange)
	}
}
