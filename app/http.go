package app

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"patchbay/app/settings"
	"patchbay/app/tokens"
	"patchbay/mcp/tools"
)

const defaultPort = 7430

// listen takes the port that PATCHBAY_PORT names. Without it, any port will do if the usual one is taken.
func (h *Hub) listen() (net.Listener, error) {
	port, chosen := uint64(defaultPort), settings.Variable("PATCHBAY_PORT")
	if chosen != "" {
		var err error
		port, err = strconv.ParseUint(chosen, 10, 16)
		if err != nil {
			return nil, fmt.Errorf("PATCHBAY_PORT is %q, but must be a number from 0 (any port) to 65535", chosen)
		}
	}
	listener, err := net.Listen("tcp4", fmt.Sprint("127.0.0.1:", port))
	if err != nil && chosen != "" {
		return nil, fmt.Errorf("port %d, from PATCHBAY_PORT, is in use or not allowed; pick another, or 0 for any: %w", port, err)
	}
	if err != nil {
		listener, err = net.Listen("tcp4", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		h.Notices.Set("port", fmt.Sprintf("Port %d is in use, so Patchbay is on %s. Only clients set up with a URL need to know.", port, listener.Addr()))
	}
	h.URL = "http://" + listener.Addr().String()
	return listener, nil
}

// serveAll opens the hub to browsers and HTTP clients, then to relays, and last to the command line.
func (h *Hub) serveAll(listener net.Listener, routes http.Handler) error {
	h.serve(listener, routes)
	relays, err := h.Home.ListenForRelays()
	if err != nil {
		return err
	}
	h.run(func(ctx context.Context) { h.acceptRelays(ctx, relays) })
	commands, err := h.Home.ListenForCommands()
	if err == nil {
		h.serve(commands, h.Commands)
	}
	return err
}

func (h *Hub) serve(listener net.Listener, handler http.Handler) {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute,
		BaseContext: func(net.Listener) context.Context { return h.ctx },
	}
	h.group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	h.run(func(ctx context.Context) {
		<-ctx.Done()
		briefly, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = server.Shutdown(briefly)
		server.Close()
	})
}

func (h *Hub) acceptRelays(ctx context.Context, listener net.Listener) {
	var relays sync.WaitGroup
	defer relays.Wait()
	defer listener.Close()
	context.AfterFunc(ctx, func() { listener.Close() })
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		relays.Go(func() {
			defer context.AfterFunc(ctx, func() { conn.Close() })()
			h.endpoint.ServeStream(conn)
		})
	}
}

func (h *Hub) loopbackRoutes() *echo.Echo {
	routes := echo.New()
	routes.Pre(onlyFromHere(h.URL[strings.LastIndex(h.URL, ":"):]))
	routes.Any("/mcp", h.serveMCP)
	return routes
}

// onlyFromHere stops DNS rebinding, and web pages from any other origin, even another local port.
func onlyFromHere(port string) echo.MiddlewareFunc {
	ours := []string{"127.0.0.1" + port, "localhost" + port}
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			request := c.Request()
			if !slices.Contains(ours, strings.ToLower(request.Host)) {
				return echo.NewHTTPError(http.StatusForbidden, "Patchbay answers only at "+ours[0])
			}
			if origin := request.Header.Get("Origin"); origin != "" && !strings.EqualFold(origin, "http://"+request.Host) {
				return echo.NewHTTPError(http.StatusForbidden, "Patchbay does not answer other web sites")
			}
			return next(c)
		}
	}
}

func (h *Hub) serveMCP(c echo.Context) error {
	request := c.Request()
	scheme, secret, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	token, known := h.Tokens.Authenticate(strings.TrimSpace(secret))
	if !known || !strings.EqualFold(scheme, "Bearer") {
		c.Response().Header().Set("WWW-Authenticate", `Bearer realm="patchbay"`)
		return echo.NewHTTPError(http.StatusUnauthorized, "A valid bearer token is needed. Make one with: patchbay token create NAME")
	}
	ctx, cancel := context.WithCancel(request.Context())
	defer cancel()
	go h.cancelOnRevoke(ctx, cancel, token)
	defer context.AfterFunc(h.ctx, cancel)()
	h.endpoint.ServeHTTP(c.Response(), request.WithContext(ctx), tools.Caller{ID: token.Hash, Token: token.Hash, Name: token.Name, Ceiling: token.Ceiling})
	return nil
}

func (h *Hub) cancelOnRevoke(ctx context.Context, cancel func(), token tokens.Token) {
	defer cancel()
	for changed := h.conditions.Next(); h.Tokens.Stands(token); {
		select {
		case <-changed:
			changed = h.conditions.Next()
		case <-ctx.Done():
			return
		}
	}
}
