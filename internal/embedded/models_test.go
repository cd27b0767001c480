package embedded

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"plumbline/internal/nn/tokenizer"
)

// mirrored returns models with an empty folder, and a mirror that serves the
// real reranker to the requests that admit allows.
func mirrored(t *testing.T, admit func(*http.Request) bool) *Models {
	files := must(realModels(t).Fetch(t.Context(), Rerank))
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !admit(r) {
			http.NotFound(w, r)
			return
		}
		http.ServeFile(w, r, filepath.Join(files, path.Base(r.URL.Path)))
	}))
	t.Cleanup(mirror.Close)
	t.Setenv("HF_ENDPOINT", mirror.URL)
	t.Setenv("HF_TOKEN", "")
	m := New(Options{Dir: t.TempDir()})
	t.Cleanup(func() { m.Close() })
	return m
}

func TestNewTouchesNothing(t *testing.T) {
	dir := t.TempDir()
	m := New(Options{Dir: dir})
	if got := m.Revision(Entail); !strings.HasPrefix(got, "cross-encoder/nli-deberta-v3-xsmall@a150876") {
		t.Errorf("Revision = %q", got)
	}
	if err := m.Load(t.Context(), "translate"); err == nil || !strings.Contains(err.Error(), `"translate"`) {
		t.Errorf("unknown job: %v", err)
	}
	if err := m.Close(); err != nil || len(must(os.ReadDir(dir))) > 0 {
		t.Errorf("Close = %v, leaving %v", err, must(os.ReadDir(dir)))
	}
}

func TestAFailedDownloadSaysWhatToDoAndIsTriedAgain(t *testing.T) {
	var mended atomic.Bool
	m := mirrored(t, func(r *http.Request) bool { return mended.Load() || path.Ext(r.URL.Path) == ".json" })
	_, err := m.Rerank(t.Context(), question, answer)
	for _, want := range []string{"ms-marco-MiniLM-L6-v2", "model.safetensors", "models pull", "HF_ENDPOINT"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q in it", err, want)
		}
	}
	mended.Store(true)
	if score, err := m.Rerank(t.Context(), question, answer); err != nil || score < 0 {
		t.Errorf("Rerank = %g, %v", score, err)
	}
}

func TestACallerThatLeavesDoesNotStopTheLoad(t *testing.T) {
	ctx, leave := context.WithCancel(t.Context())
	left := make(chan struct{})
	var requests atomic.Int32
	m := mirrored(t, func(r *http.Request) bool {
		if path.Base(r.URL.Path) == "config.json" {
			requests.Add(1)
		}
		leave()
		<-left
		return true
	})
	if err := m.Load(ctx, Rerank); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v", err)
	}
	close(left)
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			if score, err := m.Rerank(t.Context(), question, answer); err != nil || score < 0 {
				t.Errorf("Rerank = %g, %v", score, err)
			}
		})
	}
	callers.Wait()
	if n := requests.Load(); n != 1 {
		t.Errorf("config.json was requested %d times", n)
	}
}

func TestCloseStopsADownload(t *testing.T) {
	asked := make(chan struct{}, 1)
	m := mirrored(t, func(r *http.Request) bool {
		asked <- struct{}{}
		<-r.Context().Done()
		return false
	})
	result := make(chan error)
	go func() { result <- m.Load(t.Context(), Rerank) }()
	<-asked
	if err := m.Close(); err != nil {
		t.Error(err)
	}
	for _, err := range []error{<-result, m.Load(t.Context(), Embed)} {
		if !errors.Is(err, ErrClosed) {
			t.Errorf("error %v", err)
		}
	}
}

func TestPoolIsBoundedOrderlyAndDrainedByClose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := New(Options{Workers: 1})
		started, finish := make(chan int32, 4), make(chan struct{})
		call := func(ctx context.Context, id int32) chan error {
			result := make(chan error, 1)
			go func() {
				_, err := m.run(ctx, func(context.Context, []int32, []int32) ([]float32, error) {
					started <- id
					<-finish
					return nil, nil
				}, tokenizer.Sequence{}, 1)
				result <- err
			}()
			synctest.Wait()
			return result
		}
		impatient, leave := context.WithCancel(t.Context())
		first, second, third, fourth := call(t.Context(), 1), call(impatient, 2), call(t.Context(), 3), call(t.Context(), 4)
		if len(started) != 1 {
			t.Fatalf("%d passes are running", len(started))
		}
		leave()
		if err := <-second; !errors.Is(err, context.Canceled) {
			t.Errorf("a waiting call that was cancelled: %v", err)
		}
		finish <- struct{}{}
		if a, b := <-started, <-started; a != 1 || b != 3 {
			t.Errorf("calls ran in the order %d, %d", a, b)
		}

		closed := make(chan error, 1)
		go func() { closed <- m.Close() }()
		if synctest.Wait(); len(closed) > 0 {
			t.Error("Close returned during a pass")
		}
		finish <- struct{}{}
		if err := errors.Join(<-first, <-third, <-closed); err != nil {
			t.Error(err)
		}
		if err := <-fourth; !errors.Is(err, ErrClosed) {
			t.Errorf("a call that was waiting at Close: %v", err)
		}
	})
}
