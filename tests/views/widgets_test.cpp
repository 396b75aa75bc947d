#include <QSemaphore>

#include "core/base/random.h"
#include "tests/support/suite.h"
#include "views/plots/scatter_plot.h"
#include "views/widgets/task.h"

namespace lexiscope::test {

class WidgetsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void onlyTheNewestAnswerIsDelivered() {
        Task task(nullptr);
        QSemaphore gate;
        std::vector<int> delivered;
        std::atomic<int> started = 0;
        for (int i = 0; i < 5; ++i) {
            task.start(
                [&, i](const Progress&) {
                    ++started;
                    gate.acquire();
                    return i;
                },
                [&](int answer) { delivered.push_back(answer); });
        }
        gate.release(5);
        QTRY_VERIFY(!Task::anyBusy());
        CHECK_EQUAL(delivered, std::vector{4});
        QCOMPARE(started.load(), 2);
    }

    void failuresAreReportedAndCancelledWorkIsNot() {
        Task task(nullptr);
        QStringList messages;
        connect(&task, &Task::failed, this, [&](const QString& message) { messages << message; });
        task.start(
            [](const Progress& progress) -> int {
                for (;;) progress.step("Spinning", 0);
            },
            [](int) {});
        QVERIFY(task.cancel());
        QTRY_VERIFY(!task.isBusy());
        task.start([](const Progress&) -> int { throw Error("broken"); }, [](int) {});
        QTRY_COMPARE(messages, QStringList{"broken"});
    }

    void labelsNeverCollideAtAnyZoom() {
        Random random(1);
        ScatterData cloud{.label = [](size_t point) { return QString(1 + static_cast<int>(point % 11), 'm'); },
                          .home = {-1, -1, 2, 2}};
        for (int i = 0; i < 3000; ++i)
            cloud.points.emplace_back(std::pow(2 * random.uniform() - 1, 3), std::pow(2 * random.uniform() - 1, 3));
        for (size_t point = 0; point < 15; ++point) cloud.marks.push_back({point, point < 3});
        ScatterPlot map;
        map.resize(600, 400);
        map.setData(cloud, false);
        map.show();
        for (int zoom = 0; zoom < 25; ++zoom) {
            const double before = map.view().width();
            QTest::keyClick(&map, Qt::Key_Plus);
            QTest::qWait(1);
            QVERIFY(zoom == 0 || map.view().width() < before);
            const std::vector<QRectF>& boxes = map.labelBoxes();
            QVERIFY(!boxes.empty());
            for (size_t i = 0; i < boxes.size(); ++i) {
                QVERIFY(QRectF(map.rect()).contains(boxes[i]));
                for (size_t j = 0; j < i; ++j) QVERIFY(!boxes[i].intersects(boxes[j]));
            }
        }
    }
};

LEXISCOPE_SUITE(WidgetsTest)

}  // namespace lexiscope::test

#include "widgets_test.moc"
