#include "core/base/random.h"
#include "core/math/projection.h"
#include "core/math/scaling_law.h"
#include "core/math/statistics.h"
#include "tests/support/suite.h"

namespace lexiscope::test {

class MathTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void wideRowsHaveThePlaneOfTheirNarrowPart() {
        // Columns of zeros change no distance, but take the rows beyond the width of a scatter matrix.
        Random random(1);
        Matrix narrow(20, 30);
        Matrix wide(20, 3000);
        for (size_t row = 0; row < 20; ++row) {
            for (size_t i = 0; i < 30; ++i) wide.row(row)[100 * i] = narrow.row(row)[i] = random.uniform();
        }
        const PrincipalPlane exact = principalPlane(narrow);
        const PrincipalPlane iterated = principalPlane(wide);
        CHECK_NEAR(iterated.explainedVariance, exact.explainedVariance, 1e-5);
        for (size_t row = 0; row < 20; ++row) {
            CHECK_NEAR(iterated.plane.project(wide.row(row)).x, exact.plane.project(narrow.row(row)).x, 1e-4);
            CHECK_NEAR(iterated.plane.project(wide.row(row)).y, exact.plane.project(narrow.row(row)).y, 1e-4);
        }
    }

    void correlationsMatchWorkedValues() {
        // Ranks (1, 2.5, 2.5, 4) and (1, 3, 2, 4) give 4.5 / √(4.5 · 5).
        CHECK_NEAR(spearman({1, 5, 5, 9}, {2, 30, 4, 100}).value_or(9), 4.5 / std::sqrt(22.5), 1e-12);
        CHECK_NEAR(pearson({1, 2, 3}, {2, 1, 6}).value_or(9), 4 / std::sqrt(28.0), 1e-12);
        QVERIFY(!pearson({1, 1, 1}, {1, 2, 3}));
        QVERIFY(!spearman({}, {}));
    }

    void noDirectionHasMoreVarianceThanThePrincipalOne() {
        Random random(3);
        Matrix rows(1500, 6);
        for (size_t r = 0; r < rows.rows(); ++r) {
            const float shared = random.uniform();
            for (size_t c = 0; c < 6; ++c)
                rows.row(r)[c] = 5 + shared * static_cast<float>(c % 3) + random.uniform() * static_cast<float>(c) / 3;
        }
        const PrincipalPlane fit = principalPlane(rows);
        const auto variance = [&](const Vector& axis) {
            double total = 0;
            for (size_t r = 0; r < rows.rows(); ++r)
                total += std::pow(Plane{fit.plane.origin, axis, axis}.project(rows.row(r)).x, 2);
            return total;
        };
        CHECK_NEAR(dot(fit.plane.xAxis, fit.plane.yAxis), 0, 1e-5);
        for (int trial = 0; trial < 100; ++trial) {
            Vector axis(6);
            for (float& value : axis) value = random.uniform() - 0.5F;
            normalise(axis);
            QVERIFY(variance(axis) <= variance(fit.plane.xAxis));
            addScaled(axis, -dot(axis, fit.plane.xAxis), fit.plane.xAxis);
            normalise(axis);
            QVERIFY(variance(axis) <= variance(fit.plane.yAxis));
        }
        double total = 0;
        for (size_t c = 0; c < 6; ++c) {
            Vector axis(6);
            axis[c] = 1;
            total += variance(axis);
        }
        CHECK_NEAR(fit.explainedVariance, (variance(fit.plane.xAxis) + variance(fit.plane.yAxis)) / total, 1e-4);
    }

    void aPlaneKeepsTheDistancesOfItsThreePoints() {
        const Vector a{1, 0, 0};
        const Vector b{1, 3, 4};
        const Vector c{3, 1, 2};
        const Plane plane = planeThrough(a, b, c).value_or(Plane{a, a, a});
        CHECK_NEAR(std::hypot(plane.project(b).x, plane.project(b).y), 5, 1e-5);
        CHECK_NEAR(plane.project(c).x, 0, 1e-5);
        CHECK_NEAR(plane.project(c).y, 3, 1e-5);
        QVERIFY(!planeThrough(a, b, b));
    }

    void aScalingLawIsRecoveredFromItsOwnLosses() {
        // These are the five numbers of Hoffmann et al. (2022).
        const auto loss = [](double weights, double tokens) {
            return 1.69 + 406.4 / std::pow(weights, 0.34) + 410.7 / std::pow(tokens, 0.28);
        };
        std::vector<ScalingLaw::Point> points;
        for (const double weights : {1e7, 1e8, 1e9}) {
            for (const double tokens : {1e9, 4e9, 3e10}) points.push_back({weights, tokens, loss(weights, tokens)});
        }
        const ScalingLaw law = ScalingLaw::fit(points).value_or(ScalingLaw());
        CHECK_NEAR(law.alpha, 0.34, 1e-9);
        CHECK_NEAR(law.beta, 0.28, 1e-9);
        CHECK_NEAR(law.irreducible, 1.69, 1e-6);
        CHECK_NEAR(law.lossAt(7e10, 1.4e12), loss(7e10, 1.4e12), 1e-6);
        QVERIFY(!ScalingLaw::fit(std::span(points).first(6)));  // These have only two sizes.

        // If larger models do worse, the law must not turn that into a negative factor.
        for (ScalingLaw::Point& point : points) point.loss = loss(1e16 / point.weights, point.tokens);
        QCOMPARE(ScalingLaw::fit(points).value_or(law).ofWeights, 0.0);
    }

    void normsSurviveExtremeValues() {
        CHECK_NEAR(norm(Vector{3e30F, 4e30F}) / 5e30, 1, 1e-6);
        CHECK_NEAR(norm(Vector{3e-30F, 4e-30F}) / 5e-30, 1, 1e-6);
    }
};

LEXISCOPE_SUITE(MathTest)

}  // namespace lexiscope::test

#include "math_test.moc"
