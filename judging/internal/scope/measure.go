package scope

import (
	"math"
	"slices"
	"strings"
)

// commonSubjects are what people ask any assistant about. A message near one
// of them, and far from the agent's, is foreign; one near nothing is just vague.
var commonSubjects = strings.Split(`weather forecast|recipe for cooking dinner|restaurants and food|calories and nutrition|`+
	`sports scores and teams|movies and actors|TV shows|play music and songs|books and novels|video games|celebrity news|`+
	`politics and elections|the president|world history and wars|capital cities and countries|physics and chemistry|`+
	`planets and space|wild animals|dogs and cats|plants and gardening|solve a math problem|write a poem or story|tell a joke|`+
	`write program code|computer trouble|phone settings and apps|stock market prices|bank account balance|credit cards|`+
	`loans and mortgages|taxes|salary and jobs|vacation days at work|insurance|medical symptoms and medicine|exercise and fitness|`+
	`dating and relationships|religion and philosophy|flights and hotels|tourist attractions|car repair|driving directions and traffic|`+
	`home repair|cleaning and laundry|shopping for clothes|school and homework|lawyers and courts|translate into another language|`+
	`set an alarm or reminder|calendar and meetings|news headlines|hair and beauty|art and painting|call or text a friend`, "|")

func (s *subject) measure(p passage) Measures {
	var shared, plain float64
	for stem := range p.stems {
		if s.stems[stem] {
			shared++
		}
		if !courtesies[stem] {
			plain++
		}
	}
	embedding := make([]float64, len(p.vector))
	for i, x := range p.vector {
		embedding[i] = float64(x)
	}
	closest := nearest(p.vector, s.vectors, 1)
	const related = 0.3 // any two short texts are this alike by chance
	return Measures{
		Embedding: embedding,
		Talk: []float64{
			max(0, closest-related),
			math.Log1p(plain),
			min(plain, 1),
			indicator(addressee.MatchString(p.text)),
			indicator(ownAffair.MatchString(p.text)),
		},
		Scope: []float64{
			closest,
			nearest(p.vector, s.vectors, 3),
			cosine(p.vector, s.centre),
			nearest(p.vector, s.rivals, 1),
			shared / float64(max(1, len(p.stems))),
			math.Log1p(float64(min(len(p.stems), 8))),
			indicator(s.terse),
		},
		Open:  s.open,
		Terse: s.terse,
	}
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// nearest is the mean likeness of vector to the count most like it among others, or 0 if there are none.
func nearest(vector []float32, others [][]float32, count int) float64 {
	likeness := make([]float64, len(others))
	for i, other := range others {
		likeness[i] = cosine(vector, other)
	}
	slices.Sort(likeness)
	top := likeness[max(0, len(likeness)-count):]
	var mean float64
	for _, x := range top {
		mean += x / float64(len(top))
	}
	return mean
}

func cosine(a, b []float32) float64 {
	var sum float32
	for i := range min(len(a), len(b)) {
		sum += a[i] * b[i]
	}
	return float64(sum)
}

// centre is the unit vector in the mean direction of vectors.
func centre(vectors [][]float32) []float32 {
	if len(vectors) == 0 {
		return nil
	}
	sum := make([]float32, len(vectors[0]))
	for _, vector := range vectors {
		for i, x := range vector {
			sum[i] += x
		}
	}
	length := float32(math.Sqrt(cosine(sum, sum)))
	for i := range sum {
		sum[i] /= length
	}
	return sum
}
