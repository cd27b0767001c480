package numbers_test

import (
	"plumbline/ground"
	"plumbline/judging/internal/exact/hedges"
	"plumbline/judging/internal/exact/numbers"
	"plumbline/judging/internal/figures"
)

func checkNumbers(question, claim string, cited []ground.Passage) []ground.Finding {
	return numbers.Check(question, claim, figures.Find(claim), cited)
}

func checkHedges(claim string, cited []ground.Passage) []ground.Finding {
	return hedges.Check(claim, figures.Find(claim), cited)
}
