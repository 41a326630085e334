package api_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite api/openapi.json")

// The console's types are generated from this file, so a change of a route shows in the console's type check.
const descriptionFile = "../../../../../api/openapi.json"

func TestTheCommittedDescriptionIsTheOneThatTheServerGives(t *testing.T) {
	var served bytes.Buffer
	require.NoError(t, json.Indent(&served, newClient(t).send("GET /openapi.json", "").Body.Bytes(), "", "  "))
	served.WriteString("\n")
	if *update {
		require.NoError(t, os.WriteFile(descriptionFile, served.Bytes(), 0o644))
	}

	committed, err := os.ReadFile(descriptionFile)
	require.NoError(t, err)
	isCurrent := bytes.Equal(served.Bytes(), bytes.ReplaceAll(committed, []byte("\r\n"), []byte("\n")))
	require.True(t, isCurrent, "api/openapi.json is out of date: run this test with -update, and then `make scripts`")
}
