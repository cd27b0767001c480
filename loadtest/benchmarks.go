package main

import "context"

func (s *suite) exact(context.Context) ([]row, error)  { return nil, nil }
func (s *suite) growth(context.Context) ([]row, error) { return nil, nil }
