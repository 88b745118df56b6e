package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"patchbay/app"
	"patchbay/app/approvals"
	"patchbay/app/control"
	"patchbay/app/settings"
	"patchbay/bridges"
)

func init() {
	var always bool
	allow := &cobra.Command{
		Use: "allow ID | GRANT [FOLDER]", Short: "Allow a waiting request once, or give a standing grant", Args: cobra.RangeArgs(1, 2),
		Example: "  patchbay permissions allow k3v9q2m7xa --always\n  patchbay permissions allow trusted_folders ~/shows/harbour",
		RunE: withApp(func(ctx context.Context, a *app.App, args []string) error {
			if isGrant(args[0]) {
				err := setGrant(a, args, true)
				if err == nil {
					fmt.Println("Granted", strings.Join(args, " "))
				}
				return err
			} else if always {
				return answer(ctx, a, args[0], approvals.Always)
			}
			return answer(ctx, a, args[0], approvals.Once)
		}),
	}
	allow.Flags().BoolVar(&always, "always", false, "also give the standing grant that the request needs")
	root.AddCommand(group("permissions", "Answer assistants' requests, and manage standing grants",
		&cobra.Command{Use: "list", Short: "Show the waiting requests with their code, and the standing grants", Args: cobra.NoArgs, RunE: withApp(listPermissions)},
		allow,
		&cobra.Command{
			Use: "deny ID", Short: "Say no to a waiting request", Args: cobra.ExactArgs(1),
			RunE: withApp(func(ctx context.Context, a *app.App, args []string) error {
				return answer(ctx, a, args[0], approvals.No)
			}),
		},
		&cobra.Command{Use: "revoke GRANT [FOLDER] | FOLDER | ID", Short: "Take back a standing grant, or a no", Args: cobra.RangeArgs(1, 2), RunE: withApp(revoke)},
	))
}

func isGrant(name string) bool { return approvals.Meanings[bridges.Grant(strings.ToLower(name))] != "" }

func answer(ctx context.Context, a *app.App, id string, given approvals.Answer) error {
	outcome, err := app.AnswerCommand.Send(ctx, a.Home, app.RequestAnswer{ID: id, Answer: given})
	if err == nil {
		fmt.Println(outcome)
	}
	return err
}

func typedFolder(typed string) string {
	folder, _ := filepath.Abs(settings.TypedPath(typed))
	return folder
}

func setGrant(a *app.App, args []string, on bool) error {
	grant := bridges.Grant(strings.ToLower(args[0]))
	switch isList := grant == bridges.AllowedFolders || grant == bridges.TrustedFolders; {
	case isList && len(args) == 1:
		return fmt.Errorf("%s needs a folder after it", grant)
	case !isList && len(args) == 2:
		return fmt.Errorf("%s takes no folder", grant)
	case !isList:
		return a.Settings.SetGrant(grant, "", on)
	case !on:
		return a.Settings.SetGrant(grant, typedFolder(args[1]), false)
	case grant == bridges.TrustedFolders:
		return a.TrustFolder(typedFolder(args[1]))
	}
	return a.Settings.AllowFolder(typedFolder(args[1]))
}

func revoke(ctx context.Context, a *app.App, args []string) error {
	if isGrant(args[0]) {
		return setGrant(a, args, false)
	}
	found, folder := false, typedFolder(args[0])
	for grant, folders := range folderGrants(a.Settings.Get()) {
		if slices.Contains(folders, folder) {
			if err := a.Settings.SetGrant(grant, folder, false); err != nil {
				return err
			}
			found = true
		}
	}
	if forgotten, _ := app.ForgetNoCommand.Send(ctx, a.Home, args[0]); !found && !forgotten {
		return fmt.Errorf("%q is no grant, granted folder or denied request. They are in: patchbay permissions list", args[0])
	}
	return nil
}

func folderGrants(chosen settings.Settings) map[bridges.Grant][]string {
	return map[bridges.Grant][]string{bridges.AllowedFolders: chosen.AllowedFolders, bridges.TrustedFolders: chosen.TrustedFolders}
}

func listPermissions(ctx context.Context, a *app.App, _ []string) error {
	warn(a.FileProblems())
	requests, err := app.RequestsCommand.Send(ctx, a.Home, struct{}{})
	if err != nil && !errors.Is(err, control.ErrNotRunning) {
		return err
	}
	if requests.Waiting == nil {
		fmt.Print("No request is waiting.\n\n")
	}
	for _, card := range requests.Waiting {
		printCard(card)
	}
	for _, denial := range requests.Denied {
		fmt.Printf("Denied %s: %s, for %q\n", denial.ID, denial.Tool, denial.Caller.Name)
	}
	chosen := a.Settings.Get()
	for _, grant := range []bridges.Grant{bridges.AllowedFolders, bridges.TrustedFolders} {
		for _, folder := range folderGrants(chosen)[grant] {
			fmt.Printf("Granted %s %s\n", grant, folder)
		}
	}
	for _, grant := range chosen.Grants() {
		fmt.Println("Granted", grant)
	}
	return nil
}

// printCard sets off each line of code, so that none can pass for Patchbay's own.
func printCard(card approvals.Card) {
	fmt.Printf("Request %s: %s (%s)\n", card.ID, card.Title, card.Tool)
	if card.Again {
		fmt.Println("  Your earlier answer does not cover this.")
	}
	for _, want := range card.Wants {
		fmt.Println(" ", want)
	}
	if card.Reason != "" {
		fmt.Printf("  The assistant says: %q\n", card.Reason)
	}
	for _, excerpt := range slices.Concat(card.Code, card.Arguments) {
		fmt.Printf("  %s\n    | %s\n", cmp.Or(excerpt.Name, "arguments"), strings.ReplaceAll(excerpt.Text, "\n", "\n    | "))
	}
	if card.Always != "" {
		fmt.Println("  With --always:", card.Always)
	}
	fmt.Println()
}
