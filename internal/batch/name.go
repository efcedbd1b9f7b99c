package batch

import (
	"context"
	"errors"
	"fmt"
)

// NameWarning says that a batch's name does not lead to it, as [Service.Find]
// goes, or is "". The batch is stored by now, so a failure to look is no error.
func NameWarning(ctx context.Context, find func(ctx context.Context, idOrName string) (string, error), b Batch) string {
	id, err := find(ctx, b.Name)
	if errors.Is(err, ErrAmbiguous) || err == nil && id != b.ID {
		return fmt.Sprintf("the name %q is in use by another batch, so refer to this one by its ID, %s", b.Name, b.ID)
	}
	return ""
}
