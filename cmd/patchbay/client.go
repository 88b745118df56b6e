package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"patchbay/app"
	"patchbay/app/setup"
	"patchbay/installer/clients"
)

func init() {
	var asJSON bool
	list := &cobra.Command{
		Use: "list", Short: "Show each client and its config", Args: cobra.NoArgs,
		RunE: withApp(func(ctx context.Context, a *app.App, _ []string) error {
			if asJSON {
				return json.NewEncoder(os.Stdout).Encode(a.Computer.Clients(ctx))
			}
			return printClients(a.Computer.Clients(ctx))
		}),
	}
	list.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	add := &cobra.Command{
		Use: "add [ID...]", Short: "Add Patchbay to some clients, or to all that are found; also repairs",
		RunE: changeClients(setup.AddClient, "no AI client was found; name one from: patchbay client list",
			func(client setup.ClientState) bool {
				return client.Status != clients.NotFound && (client.HasEntry || !client.Custom)
			}),
	}
	remove := &cobra.Command{
		Use: "remove [ID...]", Short: "Remove Patchbay from some clients, or from all",
		RunE: changeClients(setup.RemoveClient, "", func(client setup.ClientState) bool { return client.HasEntry }),
	}
	snippet := &cobra.Command{
		Use: "snippet", Short: "Print the config to paste into any other client", Args: cobra.NoArgs,
		RunE: withApp(func(_ context.Context, a *app.App, _ []string) error {
			text, err := a.Computer.Snippet()
			if err == nil {
				fmt.Print(text)
			}
			return err
		}),
	}
	root.AddCommand(group("client", "Connect AI clients", list, add, remove, snippet))
}

// changeClients acts on the clients named, or else on those that unnamed picks.
func changeClients(verb setup.Verb, errorIfNone string, unnamed func(setup.ClientState) bool) func(*cobra.Command, []string) error {
	return withApp(func(ctx context.Context, a *app.App, ids []string) error {
		var steps []setup.Step
		for _, id := range ids {
			if _, err := clients.Named(id); err != nil {
				return err
			}
			steps = append(steps, setup.Step{Verb: verb, ID: id})
		}
		if len(ids) == 0 {
			for _, client := range a.Computer.Clients(ctx) {
				if unnamed(client) {
					steps = append(steps, setup.Step{Verb: verb, ID: client.ID})
				}
			}
		}
		if len(steps) == 0 && errorIfNone != "" {
			return errors.New(errorIfNone)
		} else if len(steps) == 0 {
			fmt.Println("Patchbay is in no client's config.")
		}
		return report(a.Computer.Do(ctx, steps...))
	})
}

func printClients(states []setup.ClientState) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	var problems []string
	for _, client := range states {
		status := string(client.Status)
		if client.Status == clients.Configured && !client.LastSeen.IsZero() {
			status = "connected"
		}
		if client.Custom {
			status += " (your own entry)"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", client.ID, status, strings.Join(client.Paths, ", "))
		if client.Problem != "" {
			problems = append(problems, client.Problem)
		}
	}
	defer warn(problems)
	return table.Flush()
}
