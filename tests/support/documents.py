"""A small source file that the tests of views, slices and briefings share."""

from mimir.core.code.parsing import parse
from mimir.core.compositions.views import Document

CART = '''\
import decimal

TAX = 20


class Cart:
    """What a customer is about to buy."""

    def total(self):
        """The price with tax."""
        net = sum(item.price for item in self.items)
        discount = self.coupon.value if self.coupon else 0
        return (net - discount) * (100 + TAX) / 100

    def clear(self):
        self.items = []
        return None

    def close(self):
        self.closed = True
        return None
'''


def document(text=CART, path="cart.py"):
    return Document(path, text, parse(path, text))
