"""smidgen label"""

from argparse import ArgumentParser, Namespace

from smidgen_host.cli import few_labels
from smidgen_host.cli.answers import cell, print_answers
from smidgen_host.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    few_labels.add_arguments(parser)
    parser.add_argument("--header", action="store_true", help="start with a line of column names")
    parser.add_argument(
        "--next", type=int, metavar="N", help="list instead the N rows most worth labelling next"
    )


def run(args: Namespace) -> int:
    if args.next is not None and args.next < 1:
        raise UserError(f"--next takes a number of rows from 1 up, not {args.next}.")
    source = few_labels.FewLabels(args)
    labelling = source.fill()
    classes, predictions = source.names.classes, source.classes_of(labelling)
    scores = [f"{score:.6f}" for score in labelling.scores]
    if not args.next:
        if args.header:
            print("prediction,score")
        print_answers(classes, predictions.tolist(), scores)
        return 0
    print("row,where,task,prediction,score")
    for row in labelling.worth_labelling(args.next).tolist():
        task, answer = source.task_names[source.tasks[row]], classes[predictions[row]]
        print(row + 1, *map(cell, (source.table.where(row), task, answer)), scores[row], sep=",")
    return 0
