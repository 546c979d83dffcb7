// Command mxplan plans, validates and checks PDDL tasks that mix logic with continuous motion.
package main

import (
	"os"

	"github.com/mxplan/mxplan/internal/cli"
)

func main() { os.Exit(cli.Main()) }
