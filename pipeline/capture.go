package pipeline

import "context"

func (t *turn) capture(context.Context, Answer, string) {}
