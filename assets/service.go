package assets

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"patchbay/bridges/httpretry"
)

const (
	userAgent = "Patchbay"
	// maxReplyBytes leaves room for a model that is sent as base64.
	maxReplyBytes = 256 << 20
	maxRetryAfter = time.Minute
	replyTimeout  = 2 * time.Minute
)

// Service is a provider's site as the artist has set it up, for the length of one call.
type Service struct {
	title string
	site  *Site
	base  *url.URL
	keys  []string
	model string
	reach reach
}

// request is one call to a service.
type request struct {
	// method is POST if there is a body, and otherwise GET.
	method string
	// path is added to the base URL, unless it is a whole URL.
	path   string
	query  url.Values
	header http.Header
	// The body is one of these.
	json any
	form url.Values
	// parts is a multipart form. A value is a list of Pictures, or anything that prints.
	parts map[string]any
	// once is for a submit, which may cost money, and so is never repeated.
	once bool
}

// statusError is a reply that is not a success.
type statusError struct {
	status     int
	message    string
	retryAfter time.Duration
}

var errUnanswered = errors.New("no answer")

func (e *statusError) Error() string { return e.message }

func hasStatus(err error, statuses ...int) bool {
	failure, ok := errors.AsType[*statusError](err)
	return ok && slices.Contains(statuses, failure.status)
}

// link makes a whole URL of one that a service returned.
func (s *Service) link(reference string) string {
	if resolved, err := s.base.JoinPath("/").Parse(reference); err == nil && reference != "" {
		return resolved.String()
	}
	return reference
}

// ask sends a request and decodes its JSON reply.
func (s *Service) ask(ctx context.Context, r request, reply any) error {
	if !r.once {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, replyTimeout)
		defer cancel()
	}
	response, err := s.send(ctx, r)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxReplyBytes))
	if err != nil {
		return fmt.Errorf("%s's reply was cut off: %w", s.title, err)
	}
	if refusal := s.refusalIn(body); refusal != "" {
		return &statusError{status: response.StatusCode, message: fmt.Sprintf("%s refused: %s", s.title, refusal)}
	}
	if isWebPage(body) {
		return fmt.Errorf("%s sent a web page in place of data; check its address, and any proxy or sign-in page on this network", s.title)
	} else if err := json.Unmarshal(body, reply); err != nil {
		return fmt.Errorf("%s sent a reply that Patchbay cannot read: %w", s.title, err)
	}
	return nil
}

func isWebPage(content []byte) bool {
	return strings.HasPrefix(http.DetectContentType(content), "text/html")
}

// send returns a successful response, whose body the caller closes.
func (s *Service) send(ctx context.Context, r request) (*http.Response, error) {
	address, err := ParseURL(r.path)
	if strings.HasPrefix(r.path, "/") {
		address, err = url.Parse(strings.TrimSuffix(s.base.String(), "/") + r.path)
	}
	if err != nil {
		return nil, err
	}
	if r.query != nil {
		address.RawQuery = r.query.Encode()
	}
	body, contentType, err := r.encode()
	if err != nil {
		return nil, err
	}
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	outgoing, err := retryablehttp.NewRequestWithContext(ctx, cmp.Or(r.method, method), address.String(), body)
	if err != nil {
		return nil, err
	}
	maps.Copy(outgoing.Header, r.header)
	outgoing.Header.Set("User-Agent", userAgent)
	if body != nil {
		outgoing.Header.Set("Content-Type", contentType)
	}
	if s.site.authorize != nil && origin(address) == origin(s.base) {
		s.site.authorize(outgoing.Request, body, s.keys)
	}
	response, err := s.client(r.once).Do(outgoing)
	if failure, ok := errors.AsType[*url.Error](err); ok { // Its own text would repeat a signed link.
		if errors.Is(err, errPrivate) {
			return nil, fmt.Errorf("Patchbay will not contact %s: %w", address.Host, errPrivate)
		}
		return nil, fmt.Errorf("%w from %s: %w", errUnanswered, address.Host, failure.Err)
	} else if err != nil {
		return nil, err
	}
	if response.StatusCode >= 300 {
		defer response.Body.Close()
		return nil, s.failure(response)
	}
	return response, nil
}

func (s *Service) client(once bool) *retryablehttp.Client {
	client := httpretry.Client(&http.Client{Transport: s.reach, CheckRedirect: dropCredentials}, maxRetryAfter, errPrivate)
	if once {
		client.RetryMax = 0
	}
	return client
}

// dropCredentials is stricter than net/http, which keeps them for other ports and for subdomains.
func dropCredentials(next *http.Request, via []*http.Request) error {
	if len(via) >= 10 {
		return errors.New("it redirects without end")
	}
	next.Header.Del("Referer")
	if origin(next.URL) != origin(via[0].URL) {
		next.Header.Del("Authorization")
	}
	return nil
}

func (s *Service) failure(response *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	message := fmt.Sprintf("%s answered %s", s.title, response.Status)
	if detail := cmp.Or(s.refusalIn(body), s.quote(string(body))); detail != "" && !isWebPage(body) {
		message += ": " + detail
	}
	wait := httpretry.After(response)
	if response.StatusCode == http.StatusUnauthorized && len(s.site.Keys) > 0 {
		message += ". The artist can check the key " + onThePanel
	} else if wait > 0 {
		message += fmt.Sprintf(". Try again in %v", wait.Round(time.Second))
	}
	return &statusError{response.StatusCode, message, wait}
}

func (s *Service) refusalIn(body []byte) string {
	if s.site.refusal == nil {
		return ""
	}
	return s.quote(s.site.refusal(body))
}

// quote makes a service's own words fit to show. Some repeat the key that they refuse.
func (s *Service) quote(text string) string {
	for _, key := range s.keys {
		text = strings.ReplaceAll(text, key, "[key]")
	}
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(text), " "))
}

func (r request) encode() (body []byte, contentType string, err error) {
	switch {
	case r.json != nil:
		body, err = json.Marshal(r.json)
		return body, "application/json; charset=utf-8", err
	case r.form != nil:
		return []byte(r.form.Encode()), "application/x-www-form-urlencoded", nil
	case r.parts == nil:
		return nil, "", nil
	}
	var encoded bytes.Buffer // Writes to it cannot fail.
	form := multipart.NewWriter(&encoded)
	for name, value := range r.parts {
		pictures, isFile := value.([]Picture)
		if !isFile {
			_ = form.WriteField(name, fmt.Sprint(value))
		}
		for i, picture := range pictures {
			// Numbered, because the artist's own file names are not the service's business.
			file, _ := form.CreatePart(map[string][]string{
				"Content-Disposition": {multipart.FileContentDisposition(name, fmt.Sprint(i, picture.Extension))},
				"Content-Type":        {http.DetectContentType(picture.Data)},
			})
			_, _ = file.Write(picture.Data)
		}
	}
	_ = form.Close()
	return encoded.Bytes(), form.FormDataContentType(), nil
}

// healthy returns the probe of a self-hosted service, which passes if its reply has these fields.
func healthy(path string, want map[string]any) func(context.Context, *Service) (string, error) {
	return func(ctx context.Context, s *Service) (string, error) {
		var reply map[string]any
		if err := s.ask(ctx, request{path: path, once: true}, &reply); err != nil {
			return "", err
		}
		for field, value := range want {
			if reply[field] != value {
				return "", fmt.Errorf("it is not ready, or is another service: its %s is %.60v, not %v", field, fmt.Sprint(reply[field]), value)
			}
		}
		return "", nil
	}
}
