package console

import (
	"embed"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strings"
)

//go:embed web
var web embed.FS

const pagePath = "/console"

// pageTypes come before the system's own, which on Windows may call a script plain text.
var pageTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml",
}

func servePage(w http.ResponseWriter, r *http.Request) error {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return refuseMethod(http.MethodGet)(w, r)
	}
	name := strings.TrimPrefix(r.URL.Path, pagePath)
	if name == "" || name == "/" {
		name = "/index.html"
	}
	content, err := fs.ReadFile(web, "web"+name)
	if err != nil {
		return errNotFound
	}
	kind, known := pageTypes[path.Ext(name)]
	if !known {
		kind = mime.TypeByExtension(path.Ext(name))
	}
	write(w, http.StatusOK, kind, content)
	return nil
}
