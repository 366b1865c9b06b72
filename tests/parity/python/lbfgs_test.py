"""L-BFGS beside torch.optim.LBFGS, bit for bit."""

import itertools

import torch
from binding import capi, from_torch
from compare import FileTestCase


def rosenbrock(params):
    x = torch.cat([torch.view_as_real(p).flatten() if p.is_complex() else p.flatten() for p in params[:-1]])
    return (100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2).sum()


def kinked(params):
    return sum((3 * p.abs()).sin().sum() + (p - 0.3).abs().sum() for p in params[:-1])


def start(dtype):
    """The last one gets no gradient."""
    torch.manual_seed(1)
    made = [torch.randn(3, 2, dtype=dtype), torch.randn((), dtype=dtype), torch.randn(2, dtype=dtype)]
    return [param.requires_grad_() for param in made]


def closure_for(params, loss_of, losses):
    def closure():
        for param in params:
            param.grad = None
        loss = loss_of(params)
        loss.backward()
        losses.append(loss.item())
        return loss

    return closure


def new(params, lr=1, max_iter=20, max_eval=None, history_size=100, line_search_fn=None):
    return capi.optimizer_new_lbfgs(params, lr, max_iter, max_eval, 1e-7, 1e-9, history_size, bool(line_search_fn))


def step(optimizer, closure):
    return capi.optimizer_step_closure(optimizer, lambda: from_torch(closure()))


class Lbfgs(FileTestCase):
    def test_every_evaluation_equals_pytorchs(self):
        wolfe = {"line_search_fn": "strong_wolfe"}
        cases = [
            {"lr": 0.1},
            wolfe,
            wolfe | {"history_size": 3, "lr": 30},
            wolfe | {"max_iter": 5, "max_eval": 3, "lr": 1e-4},
        ]
        dtypes = (torch.float32, torch.float64, torch.complex64)
        for options, loss_of, dtype in itertools.product(cases, (rosenbrock, kinked), dtypes):
            with self.subTest(options=options, loss=loss_of.__name__, dtype=dtype):
                ours, theirs, our_losses, their_losses = start(dtype), start(dtype), [], []
                optimizer, reference = new(ours, **options), torch.optim.LBFGS(theirs, **options)
                for _ in range(4):
                    first = step(optimizer, closure_for(ours, loss_of, our_losses))
                    self.assertEqual(
                        first.item(), reference.step(closure_for(theirs, loss_of, their_losses)).item()
                    )
                self.assertEqual(our_losses, their_losses)
                self.assert_same(dict(enumerate(ours)), dict(enumerate(theirs)))

    def test_a_resumed_run_equals_an_uninterrupted_one(self):
        path, settings = str(self.folder / "state"), {"max_iter": 4, "line_search_fn": "strong_wolfe"}
        params, expected, found = start(torch.float32), [], []
        optimizer = new(params, **settings)
        for _ in range(2):
            step(optimizer, closure_for(params, rosenbrock, []))
        capi.optimizer_save(optimizer, path)
        copies = [param.detach().clone().requires_grad_() for param in params]
        resumed = new(copies)
        capi.optimizer_load(resumed, path)
        step(optimizer, closure_for(params, rosenbrock, expected))
        step(resumed, closure_for(copies, rosenbrock, found))
        self.assertEqual(found, expected)
        self.assert_fails("io", "state.0.d", capi.optimizer_load, new([torch.ones(1) for _ in params]), path)

    def test_a_closure_that_fails_changes_nothing(self):
        params, losses = start(torch.float32), []
        optimizer = new(params, line_search_fn="strong_wolfe")
        before = dict(zip(*capi.optimizer_state(optimizer), strict=True))

        def failing():
            if len(losses) == 5:
                raise KeyError
            return closure_for(params, rosenbrock, losses)()

        self.assertRaises(KeyError, step, optimizer, failing)
        self.assert_same(dict(enumerate(params)), dict(enumerate(start(torch.float32))))
        self.assert_same(dict(zip(*capi.optimizer_state(optimizer), strict=True)), before)

    def test_misuse_is_refused(self):
        params = start(torch.float32)
        optimizer = new(params)
        self.assert_fails("invalid_argument", "optimizer_step_closure", capi.optimizer_step, optimizer)
        self.assert_fails("invalid_argument", "one group", capi.optimizer_add_group, optimizer, [torch.ones(1)])
        self.assert_fails("invalid_argument", "'history_size' is 0", lambda: new(params, history_size=0))
        self.assert_fails("callback", "not one number", step, optimizer, lambda: torch.ones(2))

    def test_another_optimizer_calls_the_closure_once(self):
        ours, theirs, losses = start(torch.float32), start(torch.float32), []
        with torch.no_grad():
            step(capi.optimizer_new_sgd(ours, 0.1, 0, 0, 0, False), closure_for(ours, kinked, losses))
        self.assertEqual(losses, [torch.optim.SGD(theirs, 0.1).step(closure_for(theirs, kinked, [])).item()])
        self.assert_same(dict(enumerate(ours)), dict(enumerate(theirs)))
