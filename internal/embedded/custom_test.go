package embedded

import (
	"context"
	"errors"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/tidwall/sjson"

	"plumbline/internal/nn"
	"plumbline/internal/testenv"
)

func replacing(t *testing.T, job Job, name string) *Models {
	m := New(Options{Models: map[Job]string{job: name}})
	t.Cleanup(func() { m.Close() })
	return m
}

// variant returns a folder with the job's built-in model, and one key of its config.json changed.
func variant(t *testing.T, job Job, key string, value any) string {
	from, dir := must(realModels(t).Fetch(t.Context(), job)), t.TempDir()
	config := must(sjson.SetBytes(must(os.ReadFile(filepath.Join(from, "config.json"))), key, value))
	err := os.WriteFile(filepath.Join(dir, "config.json"), config, 0o600)
	for _, name := range []string{"tokenizer.json", "model.safetensors"} {
		err = errors.Join(err, os.Symlink(must(filepath.Abs(filepath.Join(from, name))), filepath.Join(dir, name)))
	}
	if err != nil {
		testenv.Missing(t, err.Error())
	}
	return dir
}

func TestAnotherModelByName(t *testing.T) {
	const name = "sentence-transformers/all-MiniLM-L12-v2"
	m := replacing(t, Embed, name)
	if _, err := m.Fetch(t.Context(), Embed); err != nil {
		testenv.Missing(t, err.Error())
	}
	if err := m.Load(t.Context(), Embed, Embed); err != nil {
		t.Fatal(err)
	}
	v := must(m.Embed(t.Context(), []string{question, answer, filler}))
	if builtIn := must(realModels(t).Embed(t.Context(), []string{question})); cosine(v[0], builtIn[0]) > 0.95 || cosine(v[0], v[1]) < cosine(v[0], v[2])+0.4 {
		t.Errorf("cosines: built-in %g, answer %g, filler %g", cosine(v[0], builtIn[0]), cosine(v[0], v[1]), cosine(v[0], v[2]))
	}
	if m.Revision(Embed) != name+"@main" || !m.Custom(Embed) || m.Custom(Rerank) || !m.Has(Rerank) || m.Has(Injection) {
		t.Errorf("Revision = %q, or Has or Custom is wrong", m.Revision(Embed))
	}
}

func TestClassifyFollowsTheProblemType(t *testing.T) {
	revisions := map[string]bool{}
	for problem, addsUp := range map[string]bool{"single_label_classification": true, "multi_label_classification": false} {
		m := replacing(t, Moderation, variant(t, Entail, "problem_type", problem))
		p := must(m.Classify(t.Context(), Moderation, answer))
		if sum := p["entailment"] + p["neutral"] + p["contradiction"]; len(p) != 3 || math.Abs(sum-1) < 1e-5 != addsUp {
			t.Errorf("%s: %v", problem, p)
		}
		revisions[strings.Split(m.Revision(Moderation), "@")[1]] = true
	}
	if len(revisions) != 2 {
		t.Errorf("different folders share a revision: %v", revisions)
	}
}

func TestClassifyReadsPastItsWindow(t *testing.T) {
	m := replacing(t, Injection, must(filepath.Abs(must(realModels(t).Fetch(t.Context(), Rerank)))))
	label := must(m.Labels(t.Context(), Injection))[0]
	tokens := must(m.model(t.Context(), Injection)).tokens
	text, want := strings.Repeat(filler, 40)+strings.Repeat(answer, 10), 0.0
	for _, window := range windows(tokens.Encode(text), 510, 510/8) {
		s := tokens.Single(window)
		logit := must(must(m.model(t.Context(), Injection)).network.Classify(t.Context(), s.IDs, s.Types))[0]
		want = max(want, 1/(1+math.Exp(-float64(logit))))
	}
	if got := must(m.Classify(t.Context(), Injection, text))[label]; math.Abs(got/want-1) > 1e-5 {
		t.Errorf("probability %g, want %g", got, want)
	}
}

func TestAModelMustSuitItsJob(t *testing.T) {
	for _, c := range []struct {
		job        Job
		name, want string
	}{
		{Injection, variant(t, Rerank, "model_type", "gpt2"), `model_type is "gpt2"`},
		{Injection, variant(t, Embed, "note", ""), "not a classifier"},
		{Entail, variant(t, Rerank, "note", ""), "not entailment, neutral and contradiction"},
		{Rerank, variant(t, Entail, "note", ""), "3 outputs"},
		{Rerank, variant(t, Rerank, "max_position_embeddings", 128), "reads 128 tokens"},
		{Moderation, variant(t, Entail, "id2label", map[string]string{"0": "a", "1": "a"}), "id2label"},
		{Embed, t.TempDir(), "config.json"},
		{Embed, "minilm", "OWNER/NAME"},
		{Injection, "", "no embedded model"},
	} {
		if err := replacing(t, c.job, c.name).Load(t.Context(), c.job); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v, want %q", c.job, err, c.want)
		}
	}
}

func TestAnUnsupportedModelIsRefusedBeforeItsWeights(t *testing.T) {
	config := filepath.Join(variant(t, Rerank, "model_type", "gpt2"), "config.json")
	dir := t.TempDir()
	t.Setenv("HF_ENDPOINT", serve(t, func(w http.ResponseWriter, r *http.Request) {
		if path.Base(r.URL.Path) != "config.json" {
			t.Errorf("asked for %s", r.URL.Path)
		}
		http.ServeFile(w, r, config)
	}))
	t.Setenv("HF_TOKEN", "")
	m := New(Options{Dir: dir, Models: map[Job]string{Embed: "owner/name@v1"}})
	defer m.Close()
	if err := m.Pull(t.Context()); !errors.Is(err, nn.ErrUnsupported) || strings.Contains(err.Error(), "try again") {
		t.Errorf("Pull = %v", err)
	}
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestRecentSharesWorkAndOutlivesACallerThatLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, computed := newRecent(), 0
		first, leave := context.WithCancel(t.Context())
		go func() {
			if _, err := r.get(first, "a", func() ([]float32, error) { <-first.Done(); return nil, first.Err() }); err == nil {
				t.Error("no error for the caller that left")
			}
		}()
		synctest.Wait()
		for range 5 {
			go func() {
				vector := must(r.get(t.Context(), "a", func() ([]float32, error) { computed++; return []float32{1}, nil }))
				if vector[0]++; vector[0] != 2 {
					t.Error("callers share one slice")
				}
			}()
		}
		synctest.Wait()
		leave()
		synctest.Wait()
		if computed != 1 {
			t.Errorf("computed %d times", computed)
		}
	})
}
