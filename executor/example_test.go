package executor_test

import (
	"fmt"

	"github.com/graphrun/graphrun/executor"
)

func ExampleSecrets_Redact() {
	secrets := executor.Secrets{{Name: "TOKEN", Value: "a b/c"}}
	fmt.Println(secrets.Redact("https://example.org/?key=a+b%2Fc"))
	// Output: https://example.org/?key={{TOKEN}}
}
