"""Rewrite formulas: rename, substitute, and drop what is zero."""

import ast
from collections.abc import Mapping

from adbook.book.rules.formulas import assignments

Line = tuple[str, str]  # a name, and the expression that it equals


def parse(expression: str) -> ast.expr:
    return ast.parse(expression, mode="eval").body


def lines(formulas: str) -> list[Line]:
    return [(ast.unparse(a), ast.unparse(b)) for a, b in assignments(formulas)]


def names(expression: str) -> set[str]:
    nodes = ast.walk(parse(expression))
    return {node.id for node in nodes if isinstance(node, ast.Name)}


def _tidy(node: ast.AST) -> ast.AST:
    match node:
        case ast.BinOp(ast.Constant(int(a)), ast.Sub(), ast.Constant(int(b))):
            return ast.Constant(a - b)
        case (
            ast.BinOp(a, ast.Pow(), ast.Constant(1))
            | ast.BinOp(a, ast.Add() | ast.Sub(), ast.Constant(0))
            | ast.BinOp(ast.Constant(0), ast.Add(), a)
        ):
            return a
        case ast.BinOp(ast.Constant(0), ast.Sub(), a):
            return ast.UnaryOp(ast.USub(), a)
        case ast.BinOp(ast.Constant(0), ast.Mult() | ast.MatMult()) | (
            ast.BinOp(_, ast.Mult() | ast.MatMult(), ast.Constant(0))
        ):
            return ast.Constant(0)
        case ast.BinOp(a, ast.Add(), ast.UnaryOp(ast.USub(), b)):
            return ast.BinOp(a, ast.Sub(), b)
    return node


def substitute(expression: str, by: Mapping[str, str]) -> str:
    """Replace names by expressions, all at once, and tidy the result."""

    class Substitution(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            if isinstance(node, ast.Name) and node.id in by:
                return parse(by[node.id])
            return _tidy(self.generic_visit(node))

    return ast.unparse(Substitution().visit(parse(expression)))


def inlined(formulas: str) -> dict[str, str]:
    """Return each formula with the earlier ones substituted into it."""
    known: dict[str, str] = {}
    for name, expression in lines(formulas):
        known[name] = substitute(expression, known)
    return known


def total(terms: list[str]) -> str:
    return substitute(" + ".join(f"({term})" for term in terms), {})
