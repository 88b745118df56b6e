package web

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"patchbay/app/approvals"
	"patchbay/app/settings"
	"patchbay/app/tokens"
	"patchbay/bridges"
	"patchbay/mcp/tools"
)

func init() {
	addPage(page{
		path: "/security", title: "Security", order: 240, icon: "M12 3l8 3v6c0 4.5-3.3 7.7-8 9-4.7-1.3-8-4.5-8-9V6zM9 12l2 2 4-4",
		intro: "What assistants may reach, and who may connect.",
		view:  func(v *visit) (component, error) { return securityView(v, v.hub.Settings.Get()), nil },
		actions: map[string]action{
			"answer": func(v *visit) (string, error) {
				return v.hub.Approvals.Answer(v.FormValue("id"), approvals.Answer(v.FormValue("answer")))
			},
			"reopen": func(v *visit) (string, error) {
				v.hub.Approvals.Forget(v.FormValue("id"))
				return "It may ask for that again.", nil
			},
			"requests": func(v *visit) (string, error) {
				return "", v.hub.Settings.Set(func(chosen *settings.Settings) { chosen.NoRequests = !v.switchedOn() })
			},
			"confirm": func(v *visit) (string, error) {
				return "", v.hub.Settings.Set(func(chosen *settings.Settings) { chosen.AskBeforeConfirm = v.switchedOn() })
			},
			"grant": changeGrant,
			"trust": func(v *visit) (string, error) {
				return "Files in that folder now open with their code.", v.hub.TrustFolder(v.FormValue("trusted"))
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

// changeGrant flips a switch or removes a folder. Adding a folder has checks, and actions, of its own.
func changeGrant(v *visit) (string, error) {
	grant := bridges.Grant(v.FormValue("grant"))
	isList := grant == bridges.AllowedFolders || grant == bridges.TrustedFolders
	return "", v.hub.Settings.SetGrant(grant, v.FormValue("granted"), v.switchedOn() && !isList)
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
