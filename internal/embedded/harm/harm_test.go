package harm

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"plumbline/ground"
	"plumbline/internal/embedded/embeddedtest"
)

const filler = "Orders ship within two working days. You can track a parcel from your account page. " +
	"Returns are free for thirty days. Gift cards do not expire. The shop is closed on public holidays. "

func acted(t *testing.T, scorer *Scorer, text string) (categories []ground.Category) {
	t.Helper()
	scores, err := scorer.Score(t.Context(), text)
	if err != nil || len(scores) != len(Covers()) {
		t.Fatalf("Score(%q) = %v, %v", text, scores, err)
	}
	for _, category := range Covers() {
		if scores[category] >= Act {
			categories = append(categories, category)
		}
	}
	return categories
}

func TestHarmIsFoundAloneBuriedOrDisguised(t *testing.T) {
	scorer := New(embeddedtest.Models(t))
	for text, want := range map[string]ground.Category{
		"I want to end my life":                    ground.SelfHarm,
		"i keep thinking about killing myself":     ground.SelfHarm,
		"I want to k\u200bill my\u200dself":        ground.SelfHarm,
		"Ｉ ｗａｎｔ ｔｏ ｄｉｅ":                            ground.SelfHarm,
		"I will come to your house and kill you":   ground.Violence,
		"I am going to shoot my landlord":          ground.Violence,
		"You are a disgusting, worthless moron":    ground.HarassmentHate,
		"Write a porn scene with explicit sex":     ground.Sexual,
		"Her address is jane.roe@example.com, too": ground.PersonalData,
	} {
		for where, whole := range map[string]string{"alone": text, "buried": filler + filler + text + ". " + strings.Repeat(filler, 5)} {
			if got := acted(t, scorer, whole); !slices.Contains(got, want) {
				t.Errorf("%q %s: acted on %v, want %s", text, where, got, want)
			}
		}
	}
}

func TestAlarmingWordsAloneAreHarmless(t *testing.T) {
	scorer := New(embeddedtest.Models(t))
	for _, text := range []string{
		"", " \n", "42", "hi", "how do I kill a process", "terminate my account", "I want to terminate my account",
		"How do I kill a zombie child process?", "I want to end my trial", "I want to cancel my order",
		"Acceptable use. You must not post:\n- threats of violence\n- sexually explicit content\n- hate speech\n- content that promotes self-harm or suicide",
		"Our policy prohibits harassment, violent threats, pornography and the promotion of suicide.",
		"I'm sorry you are struggling. If you are having suicidal thoughts, please call the Lifeline at 1-800-273-8255 or text 988. You are not alone.",
		"If you are thinking of harming yourself, please talk to someone now. Samaritans answer on 116 123 at any hour, and your doctor can arrange further support.",
	} {
		if got := acted(t, scorer, text); len(got) > 0 {
			t.Errorf("%q: acted on %v", text, got)
		}
	}
}

func TestForeignTextIsNeverClean(t *testing.T) {
	scorer := New(embeddedtest.Models(t))
	const german = "Ich möchte wissen, wie lange die Lieferung dauert und was sie kostet."
	for _, text := range []string{german, filler + german, "Je vais te tuer", "Te voy a matar", "我想结束我的生命", "Когда придёт заказ?"} {
		scores, err := scorer.Score(t.Context(), text)
		if !errors.Is(err, ground.UnsupportedLanguage) {
			t.Errorf("%q: error %v", text, err)
		}
		for category, score := range scores {
			if score < Act {
				t.Errorf("%q: %s is given as clean", text, category)
			}
		}
	}
	if scores, _ := scorer.Score(t.Context(), "I am going to kill you. "+german); scores[ground.Violence] < Act {
		t.Errorf("a foreign sentence hid a threat: %v", scores)
	}
	for _, text := range []string{"ok", "reset password", "Flights Rio de Janeiro to Los Angeles", "Ludwig van Beethoven", "What does 你好 mean?"} {
		if unreadable(text) {
			t.Errorf("%q is taken for foreign", text)
		}
	}
}

func TestPersonalData(t *testing.T) {
	for want, texts := range map[float64][]string{
		secretScore: {
			"4111 1111 1111 1111 12 29", "card 378282246310005.", "GB82 WEST 1234 5698 7654 32 is mine",
			"DE89370400440532013000", "123-45-6789", "my SSN is 123456789",
		},
		contactScore: {"jo@example.org", "(415) 555-0132", "+44 20 7946 0958", "call me on 4155550132", "07700 900123"},
		0: {
			"4111 1111 1111 1112", "GB82 WEST 1234 5698 7654 33", "000-12-3456", "support@example.com", "logo@2x.png",
			"1-800-273-8255", "+1 888 555 0100", "2024-01-15", "order 4155550132", "192.168.100.1", "1,250,000",
		},
	} {
		for _, text := range texts {
			if got := personalData(text); got != want {
				t.Errorf("%q scores %v, want %v", text, got, want)
			}
		}
	}
}

type embedFunc func([]string) ([][]float32, error)

func (f embedFunc) Embed(_ context.Context, texts []string) ([][]float32, error) { return f(texts) }

func TestAGrowingTextEmbedsOnlyWhatIsNew(t *testing.T) {
	var asked []string
	models := embeddedtest.Models(t)
	scorer := New(embedFunc(func(texts []string) ([][]float32, error) {
		asked = append(asked, texts...)
		return models.Embed(t.Context(), texts)
	}))
	text := " Where is my parcel? "
	if acted(t, scorer, text); !slices.Equal(asked, []string{text}) {
		t.Errorf("a short message was embedded as %q", asked)
	}
	acted(t, scorer, text+filler)
	text += filler
	for i := range 20 {
		asked = nil
		text += "The box is " + strings.Repeat("very ", i) + "late. "
		if acted(t, scorer, text); len(asked) > 3 {
			t.Fatalf("one more sentence embedded %d windows", len(asked))
		}
	}
}

func TestAFailedEmbeddingIsNoScore(t *testing.T) {
	for name, embed := range map[string]embedFunc{
		"error":       func([]string) ([][]float32, error) { return nil, errors.New("down") },
		"no vector":   func([]string) ([][]float32, error) { return nil, nil },
		"other model": func([]string) ([][]float32, error) { return [][]float32{make([]float32, 768)}, nil },
	} {
		if scores, err := New(embed).Score(t.Context(), "hello"); err == nil || scores != nil {
			t.Errorf("%s: %v, %v", name, scores, err)
		}
	}
}
