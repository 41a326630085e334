package executor_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/executor"
)

func TestASecretIsTakenOutHoweverItsCharactersAreEscapedOrCut(t *testing.T) {
	for shown, value := range map[string]string{
		`p@ss%20w/ord&7%5Bx%5D`:       "p@ss w/ord&7[x]",
		`ab\/cd+Efgh\/1234\u00e9`:     "ab/cd+Efgh/1234é",
		`gr%FC%DFe-aus-bonn`:          "grüße-aus-bonn",
		`sk_live_4eC39HqLyjWDarjtT1z`: "sk_live_4eC39HqLyjWDarjtT1zdp7dc",
	} {
		assert.Equal(t, "key {{S}}…", executor.Secrets{{Name: "S", Value: value}}.Redact("key "+shown+"…"))
	}
}
