package web

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/cmd/internal/notes"
	"github.com/hindsight/hindsight/cmd/internal/web/protocol"
)

// Options say what to serve, and where.
type Options struct {
	Path   string // of a file or a folder
	Listen string // a host and a port
	Follow bool
	Level  []byte // an OBJ file to draw with every recording, or nil
	// ByDesign adds to the "by_design" of every recording.
	ByDesign []string
}

// Server serves the viewer, and recordings for it to read.
type Server struct {
	// Address opens the viewer. It has the token, without which nothing is served.
	Address string
	// Open says that other machines may be able to reach it.
	Open bool

	opts     Options
	page     []byte
	library  *library
	tabs     tabs
	listener net.Listener
	http     http.Server
}

// requestTime bounds the whole of a request. To sum up a long recording takes most of it.
const requestTime = 2 * time.Minute

// Listen takes the port. Serve must then be called, which gives it back.
func (v Viewer) Listen(ctx context.Context, opts Options) (*Server, error) {
	s := &Server{opts: opts}
	var page bytes.Buffer
	err := v.program().WriteStart(&page, true, v.Sample)
	if err == nil {
		s.library, err = openLibrary(opts.Path)
	}
	if err != nil {
		return nil, err
	}
	s.page = page.Bytes()
	if s.library.only != "" { // so that a wrong file is an error here, and not only on the page
		_, err = s.tabs.open(s.library, s.library.only)
	}
	if err == nil {
		s.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", opts.Listen)
	}
	if err != nil {
		return nil, errors.Join(err, s.close())
	}

	at := s.listener.Addr().(*net.TCPAddr)
	g := &guard{token: rand.Text(), names: []string{"localhost"}, open: !at.IP.IsLoopback(), next: s.routes()}
	host := at.IP.String()
	if g.open {
		asked, _, _ := net.SplitHostPort(opts.Listen) // it has been listened on
		machine, _ := os.Hostname()                   // without one, an address still does
		g.names = append(g.names, asked, machine, machine+".local")
		if at.IP.IsUnspecified() {
			host = "localhost"
		}
	}
	s.Address, s.Open = "http://"+net.JoinHostPort(host, strconv.Itoa(at.Port))+"/"+g.token+"/", g.open
	s.http = http.Server{
		Handler: g, MaxHeaderBytes: 16 << 10,
		ReadHeaderTimeout: 5 * time.Second, ReadTimeout: requestTime, WriteTimeout: requestTime + 5*time.Second, IdleTimeout: time.Minute,
	}
	return s, nil
}

// Serve answers until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	s.http.BaseContext = func(net.Listener) context.Context { return ctx }
	failed := make(chan error, 1)
	go func() { failed <- s.http.Serve(s.listener) }()
	select {
	case err := <-failed:
		return errors.Join(err, s.close())
	case <-ctx.Done():
	}
	grace, stop := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second) // for a save of notes to finish
	defer stop()
	if s.http.Shutdown(grace) != nil {
		_ = s.http.Close() // it is ending either way
	}
	return s.close()
}

func (s *Server) close() error {
	s.tabs.close()
	return s.library.root.Close()
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(s.page) // a browser that has gone needs no page
	})
	mux.Handle("GET /about", answer(s.about))
	mux.Handle("GET /list", answer(func(r *http.Request) (any, error) {
		if s.library.only != "" {
			return nil, errors.New("one file is served, and no folder")
		}
		return s.library.list(r.Context())
	}))
	mux.Handle("GET /summary", answer(func(r *http.Request) (any, error) {
		return s.library.summarize(r.Context(), r.FormValue("file"), s.opts.ByDesign)
	}))
	mux.Handle("GET /level", answer(func(*http.Request) (any, error) { return s.opts.Level, nil }))
	mux.Handle("POST /open", answer(func(r *http.Request) (any, error) {
		t, err := s.tabs.open(s.library, r.URL.Query().Get("file"))
		if err != nil {
			return nil, err
		}
		return t.id, nil
	}))
	mux.Handle("GET /tabs/{tab}/size", s.ofTab(func(t *tab, _ *http.Request) (any, error) { return t.bytes.Size() }))
	mux.Handle("GET /tabs/{tab}/bytes", s.ofTab(func(t *tab, r *http.Request) (any, error) {
		offset, badOffset := strconv.ParseInt(r.FormValue("offset"), 10, 64)
		length, badLength := strconv.ParseInt(r.FormValue("length"), 10, 64)
		if badOffset != nil || badLength != nil {
			offset = -1
		}
		return t.read(offset, length)
	}))
	mux.Handle("GET /tabs/{tab}/notes", s.ofTab(s.notes))
	mux.Handle("POST /tabs/{tab}/notes", s.ofTab(s.notes))
	return mux
}

func (s *Server) about(*http.Request) (any, error) {
	return map[string]any{
		"file": s.library.only, "folder": filepath.Base(s.library.real),
		"follow": s.opts.Follow, "level": s.opts.Level != nil, "byDesign": strings.Join(s.opts.ByDesign, " "),
	}, nil
}

// notes reads a tab's or, for a POST, saves them.
func (s *Server) notes(t *tab, r *http.Request) (any, error) {
	if err := s.library.checkNotes(t.name); err != nil {
		return nil, err
	}
	if r.Method != http.MethodPost {
		kept, warning, err := t.book.Read()
		return protocol.Notes{Kept: kept, Warning: warning}, err
	}
	var sent protocol.Save
	if err := json.NewDecoder(r.Body).Decode(&sent); err != nil {
		return nil, errors.New("the notes are no JSON of at most 1 MiB: " + err.Error())
	}
	if sent.Notes != nil {
		before := t.book.Known().Apply(notes.Change{BuiltIn: sent.BuiltIn})
		sent.Edits = append(sent.Edits, notes.Between(before.Notes, sent.Notes))
	}
	kept, err := t.book.Save(sent.Change)
	return protocol.Notes{Kept: kept}, err
}

func (s *Server) ofTab(handle func(*tab, *http.Request) (any, error)) http.Handler {
	return answer(func(r *http.Request) (any, error) {
		t, err := s.tabs.find(r.PathValue("tab"))
		if err != nil {
			return nil, err
		}
		return handle(t, r)
	})
}

// answer sends bytes as they are, anything else as JSON, and an error as plain text for the page to show.
type answer func(*http.Request) (any, error)

func (a answer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, stop := context.WithTimeout(r.Context(), requestTime)
	defer stop()
	result, err := a(r.WithContext(ctx))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if data, raw := result.([]byte); raw {
		w.Header().Set("Content-Type", "application/octet-stream")
		_, _ = w.Write(data) // a browser that has gone needs no answer
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(result) // likewise
}
