"""Forward mode, jvp, vjp, vmap and checkpoints, beside torch.func and torch.utils.checkpoint."""

import torch
from binding import callback, capi, library
from compare import FileTestCase
from torch import func, nn
from torch.autograd import forward_ad
from torch.nn import functional
from torch.testing import assert_close
from torch.utils.checkpoint import checkpoint


def jvp(function, primals, tangents):
    return capi.autograd_jvp(callback(function), list(primals), list(tangents))


def vjp(function, primals, cotangents=()):
    return capi.autograd_vjp(callback(function), list(primals), list(cotangents))


def vmap(function, *inputs, in_dims=None, out_dims=None, randomness=None):
    return capi.autograd_vmap(callback(function), list(inputs), in_dims, out_dims, randomness)


def two_outputs(x, w):
    return (x @ w).tanh(), (x.sin() * 2).sum(0), torch.ones(2)


class Transforms(FileTestCase):
    def setUp(self):
        super().setUp()
        self.x, self.w = torch.randn(3, 4), torch.randn(4, 2)

    def test_forward_mode(self):
        tangent = torch.randn_like(self.x)
        with forward_ad.dual_level():
            expected = forward_ad.unpack_dual((forward_ad.make_dual(self.x, tangent) @ self.w).tanh())
        with library.mode("forward_ad"):
            dual = capi.tanh_t(capi.matmul_tt(capi.autograd_make_dual(self.x, tangent), self.w))
            assert_close(capi.autograd_unpack_dual(dual), list(expected))
            self.assertIsNone(capi.autograd_unpack_dual(self.w)[1])
        self.assertIsNone(capi.autograd_unpack_dual(dual)[1])

    def test_jvp_and_vjp(self):
        primals = self.x, self.w
        tangents = tuple(map(torch.randn_like, primals))
        assert_close(jvp(two_outputs, primals, tangents), list(map(list, func.jvp(two_outputs, primals, tangents))))
        outputs, pull_back = func.vjp(two_outputs, *primals)
        cotangents = tuple(map(torch.randn_like, outputs))
        assert_close(vjp(two_outputs, primals, cotangents), [list(outputs), list(pull_back(cotangents))])
        assert_close(vjp(lambda x, _: x.sum(), primals)[1], [torch.ones(3, 4), torch.zeros(4, 2)])

    def test_vmap_over_any_dimensions_and_nested(self):
        xs, ws = torch.randn(3, 5, 4), torch.randn(4, 2, 5)
        expected = torch.vmap(two_outputs, (1, -1), (0, -1, 0))(xs, ws)
        assert_close(
            vmap(two_outputs, xs, ws, in_dims=[1, -1], out_dims=[0, -1, 1]), [*expected[:2], expected[2].T]
        )
        assert_close(vmap(lambda a: vmap(lambda b: a @ b, self.x), self.x), [self.x @ self.x.T])

    def test_vmap_draws_as_asked(self):
        for randomness in ("same", "different"):
            torch.manual_seed(1)
            expected = torch.vmap(torch.rand_like, randomness=randomness)(self.x)
            torch.manual_seed(1)
            assert_close(vmap(torch.rand_like, self.x, randomness=randomness), [expected])
        self.assert_fails("runtime", "random operation", vmap, lambda x: library.rand_l([2]) and x, self.x)

    def test_a_gradient_for_each_sample(self):
        model = nn.Sequential(nn.Conv2d(1, 2, 3), nn.ReLU(), nn.Flatten(), nn.LayerNorm(8), nn.Linear(8, 3))
        names, params = zip(*((name, p.detach()) for name, p in model.named_parameters()), strict=True)
        images, classes = torch.randn(5, 1, 4, 4), torch.randint(3, [5])

        def loss(params, image, label):
            scores = func.functional_call(model, dict(zip(names, params, strict=True)), image[None])
            return functional.cross_entropy(scores, label[None])

        actual = vmap(lambda image, label: vjp(lambda *p: loss(p, image, label), params)[1], images, classes)
        assert_close(actual, list(torch.vmap(func.grad(loss), (None, 0, 0))(params, images, classes)))

    def test_jacobians_and_a_hessian(self):
        x = torch.randn(4)

        def layer(x):
            return (x @ self.w).tanh()

        def energy(x):
            return layer(x).square().sum()

        assert_close(vmap(lambda row: vjp(layer, [x], [row])[1], torch.eye(2)), [func.jacrev(layer)(x)])
        assert_close(vmap(lambda t: jvp(layer, [x], [t])[1], torch.eye(4), out_dims=[1]), [func.jacfwd(layer)(x)])
        hessian = vmap(lambda t: jvp(lambda y: vjp(energy, [y])[1], [x], [t])[1], torch.eye(4))
        assert_close(hessian, [func.hessian(energy)(x)])
        ones = [torch.ones(4)]
        assert_close(jvp(lambda y: jvp(torch.sin, [y], ones)[1], [x], ones)[1], [-x.sin()])

    def test_an_ordinary_backward_pass_goes_through_each(self):
        w = self.w.requires_grad_()
        for ours, theirs in [
            (lambda f: vmap(f, self.x)[0], lambda f: torch.vmap(f)(self.x)),
            (lambda f: vjp(f, [self.x])[1][0], lambda f: func.grad(f)(self.x)),
            (lambda f: jvp(f, [self.x], [self.x])[1][0], lambda f: func.jvp(f, (self.x,), (self.x,))[1]),
        ]:
            results = [transform(lambda x: (x @ w).sin().sum()) for transform in (ours, theirs)]
            assert_close(*(torch.autograd.grad(result.square().sum(), w) for result in results))

    def test_derivatives_are_computed_in_no_grad_and_inference_mode(self):
        for mode in (torch.no_grad, torch.inference_mode):
            with mode():
                x = self.x * 1
                ((grad,), (tangent,)) = vjp(torch.sin, [x], [x])[1], jvp(torch.sin, [x], [x])[1]
                assert_close([grad, tangent], [x.cos() * x] * 2)
                self.assertFalse(grad.requires_grad or torch.is_grad_enabled())


class Checkpoints(FileTestCase):
    def setUp(self):
        super().setUp()
        self.block = nn.Sequential(nn.Linear(8, 8), nn.Dropout(0.5), nn.GELU(), nn.Linear(8, 8), nn.Tanh())

    @staticmethod
    def ours(function, *inputs):
        return capi.autograd_checkpoint(callback(function), list(inputs), True)[0]

    @staticmethod
    def theirs(function, *inputs):
        return checkpoint(function, *inputs, use_reentrant=False)

    def assert_agrees(self, compute):
        """Bit for bit, with the generator left in the same state."""
        results = []
        for run in (self.ours, self.theirs):
            torch.manual_seed(1)
            results.append([compute(run), torch.rand(1)])
        assert_close(*results, rtol=0, atol=0)

    def test_parameters_get_gradients_through_dropout_and_autocast(self):
        def compute(run):
            with torch.autocast("cpu", torch.bfloat16):
                y = run(self.block, run(self.block, torch.ones(4, 8)).float()).float()
            torch.rand(3)
            return torch.autograd.grad(y.sum(), list(self.block.parameters()))

        self.assert_agrees(compute)

    def test_nested_twice_through_and_of_second_order(self):
        def compute(run):
            x = torch.ones(4, 8, requires_grad=True)
            y = run(lambda x: run(self.block, x.sin()) * x, x).square().sum()
            (first,) = torch.autograd.grad(y, x, retain_graph=True)
            (again,) = torch.autograd.grad(y, x, create_graph=True)
            return first, again, torch.autograd.grad(again.square().sum(), x)

        self.assert_agrees(compute)

    def test_a_gradient_can_be_taken_inside(self):
        def force(x):
            return torch.autograd.grad(x.sin().square().sum(), x, create_graph=True)[0] * x

        x = torch.randn(5, requires_grad=True)
        for inside in (force, lambda x: vjp(lambda z: z.sin().square().sum(), [x])[1][0] * x):
            assert_close(*(torch.autograd.grad(y.sum(), x) for y in (self.ours(inside, x), force(x))))

    def test_only_the_input_and_output_are_kept_and_the_function_runs_twice(self):
        x, runs = torch.ones(1 << 18, requires_grad=True), []

        def chain(x):
            runs.append(1)
            return x.sin().sin().sin().sin()

        library.collect()
        before = capi.memory_live_bytes(None)
        y = self.ours(chain, x)
        self.assertEqual(capi.memory_live_bytes(None) - before, y.nbytes + torch.get_rng_state().nbytes)
        y.sum().backward()
        self.assertEqual((len(runs), capi.memory_live_bytes(None) - before), (2, 2 * y.nbytes))
