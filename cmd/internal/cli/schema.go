package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/scenarios/spec"
)

func newSchema() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a scenario, for editors",
		Long: `Print the JSON Schema of a scenario. An editor with a YAML language server then
completes and checks the keys of any file that begins with this line:

  # yaml-language-server: $schema=loopsim.schema.json`,
		Example:           "  loopsim schema > loopsim.schema.json",
		Args:              argCount(0, 0, "no arguments"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			schema, err := spec.Schema()
			if err == nil {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", schema)
			}
			return err
		},
	}
}
