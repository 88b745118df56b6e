package browse

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"patchbay/cmd/internal/rig"
)

// Browser is a real Chromium, signed in to the panel. It can reach nothing but 127.0.0.1.
type Browser struct {
	url string
	ctx context.Context
	t   rig.T
}

// Chromium opens the panel's home page. It starts a hub if none runs.
func Chromium(t rig.T, r *rig.Rig) *Browser {
	t.Helper()
	home := filepath.Join(r.UserHome, "..", "chromium")
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(rig.Program(t, "chromium")), chromedp.UserDataDir(home), chromedp.WindowSize(1200, 860),
		chromedp.NoInheritEnv, chromedp.Env(append(r.Command("chromium").Env, "HOME="+home, "PATH=/usr/bin:/bin")...),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Getuid() == 0), chromedp.DisableGPU)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(closeTab)
	link := r.Run("panel", "--print")
	address, _, _ := strings.Cut(link, "/login")
	b := &Browser{url: address, ctx: ctx, t: t}
	b.do(chromedp.Navigate(link))
	return b
}

func (b *Browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	rig.Must(b.t, chromedp.Do(b.ctx, steps...))
}

// Open goes to a page.
func (b *Browser) Open(path string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.url + path))
}

// Eval returns a script's value as a string, or "" while the page is loading.
func (b *Browser) Eval(script string) string {
	value, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+script+")"))
	return value
}

// Text is all that the page shows.
func (b *Browser) Text() string { return b.Eval("document.body.innerText") }

// Sees waits until the page shows each of the texts, without reloading it.
func (b *Browser) Sees(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.await(text, func() bool { return strings.Contains(b.Text(), text) })
	}
}

func (b *Browser) await(what string, done func() bool) {
	b.t.Helper()
	seen := false
	defer func() {
		if !seen {
			b.t.Logf("the page shows:\n%s", b.Text())
		}
	}()
	rig.Eventually(b.t, what, done)
	seen = true
}

// Click waits for the visible button, link or summary whose label starts so, and clicks it.
func (b *Browser) Click(label string) {
	b.t.Helper()
	b.await(label+" to click", func() bool {
		return b.Eval(fmt.Sprintf(`[...document.querySelectorAll("button:enabled, a, summary")]
			.filter(e => e.checkVisibility() && !e.form?.ariaBusy && (e.ariaLabel ?? e.innerText).trim().startsWith(%q))
			.slice(0, 1).map(e => e.click()).length`, label)) == "1"
	})
}

// Find waits for a button whose label starts so to take clicks, and returns where it is in the window.
func (b *Browser) Find(label string) (x, y float64) {
	b.t.Helper()
	b.await(label+" to point at", func() bool {
		_, err := fmt.Sscan(b.Eval(fmt.Sprintf(`[...document.querySelectorAll("button:enabled")].filter(e => (e.ariaLabel ?? e.innerText).startsWith(%q) && !isSettling(e))
			.slice(0, 1).map(e => (e.scrollIntoView({block: "nearest"}), e.getBoundingClientRect())).map(r => (r.x + r.width / 2) + " " + (r.y + r.height / 2))`, label)), &x, &y)
		return err == nil
	})
	return x, y
}

// Press is a real click of the pointer. The second of a double click has the count 2.
func (b *Browser) Press(x, y float64, count int) {
	b.t.Helper()
	b.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(count)))
}

// Type presses keys in the field of that name. "\r" is Enter.
func (b *Browser) Type(name, keys string) {
	b.t.Helper()
	b.await("the field "+name, func() bool {
		return b.Eval(fmt.Sprintf(`[document.querySelector("[name=%s]:not([type=hidden])")].map(e => e.focus()).length`, name)) == "1"
	})
	b.do(chromedp.KeyEvent(keys))
}

// Look sets the window's size and its theme, "light" or "dark".
func (b *Browser) Look(width, height int64, theme string) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(width, height))
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}},
	})
	rig.Must(b.t, err)
}

// Screenshot saves the whole page as a PNG.
func (b *Browser) Screenshot(file string) {
	b.t.Helper()
	picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
	rig.Must(b.t, err)
	rig.Must(b.t, os.WriteFile(file, picture, 0o600))
}
