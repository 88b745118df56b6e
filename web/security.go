package web

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"unicode"

	"github.com/labstack/echo/v4"

	"patchbay/app/settings"
	"patchbay/app/tokens"
	"patchbay/mcp/tools"
)

func init() {
	addPage(page{
		path: "/security", title: "Security", order: 240, icon: "M12 3l8 3v6c0 4.5-3.3 7.7-8 9-4.7-1.3-8-4.5-8-9V6zM9 12l2 2 4-4",
		intro: "What assistants may reach, and who may connect.",
		view:  func(v *visit) (component, error) { return securityView(v, v.hub.Settings.Get()), nil },
		actions: map[string]action{
			"approve": func(v *visit) (string, error) { return "Approved.", v.hub.Approvals.Answer(v.FormValue("id"), true) },
			"deny": func(v *visit) (string, error) {
				return "Denied. The code did not run.", v.hub.Approvals.Answer(v.FormValue("id"), false)
			},
			"ask": func(v *visit) (string, error) { return "", v.hub.Settings.SetAskBeforePython(v.switchedOn()) },
			"allow": func(v *visit) (string, error) {
				return "Tools may now use that folder.", v.hub.Settings.AllowFolder(v.FormValue("folder"))
			},
			"forget": func(v *visit) (string, error) {
				return "Removed from the list.", v.hub.Settings.ForgetFolder(v.FormValue("allowed"))
			},
			"token": createToken,
			"revoke": func(v *visit) (string, error) {
				return "The token is revoked.", v.hub.Tokens.Revoke(v.FormValue("token"))
			},
			"network": func(v *visit) (string, error) {
				return "Saved.", v.hub.Network.Set(settings.Network{
					Enabled: v.switchedOn(), Address: strings.TrimSpace(v.FormValue("address")),
					Certificate: strings.TrimSpace(v.FormValue("certificate")), Key: strings.TrimSpace(v.FormValue("key")),
				})
			},
		},
		files: map[string]func(*visit) error{"patchbay.crt": func(v *visit) error {
			certificate := v.hub.Network.Access().Certificate
			if certificate == nil {
				return echo.ErrNotFound
			}
			return v.Blob(http.StatusOK, "application/x-pem-file", certificate)
		}},
	})
}

func createToken(v *visit) (string, error) {
	var ceiling tools.Profile
	if err := ceiling.UnmarshalText([]byte(v.FormValue("ceiling"))); err != nil {
		return "", err
	}
	secret, err := v.hub.Tokens.Create(v.FormValue("name"), ceiling)
	v.outcome.reveal = newTokenView(secret, strings.TrimSpace(v.FormValue("name")), ceiling, v.hub.Status().MCPURL)
	return "Your new token", err
}

func tokenUse(token tokens.Token) string {
	if token.LastUsed.IsZero() {
		return "Made " + ago(token.Created) + ", never used"
	}
	return "Made " + ago(token.Created) + ", last used " + ago(token.LastUsed)
}

// argument is one value of a call, wherever it was nested.
type argument struct{ name, text string }

// argumentsOf lays a call out whole, since code can be in any argument. Texts stand as they will run, unquoted.
func argumentsOf(name string, value any) (all []argument) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range sortedKeys(value) {
			all = append(all, argumentsOf(strings.TrimPrefix(name+"."+key, "."), value[key])...)
		}
	case []any:
		for i, item := range value {
			all = append(all, argumentsOf(fmt.Sprintf("%s[%d]", name, i), item)...)
		}
	default:
		all = append(all, argument{unmasked(name), unmasked(fmt.Sprint(value))})
	}
	return all
}

// unmasked spells out characters that could hide or reorder code. Python ends a line at a lone CR, so that shows as one.
func unmasked(text string) string {
	var shown strings.Builder
	for _, r := range strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text) {
		if r == '\n' || r == '\t' || unicode.IsPrint(r) {
			shown.WriteRune(r)
		} else {
			shown.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return shown.String()
}
