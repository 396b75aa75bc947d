#include <QRegularExpression>

#include "tests/support/suite.h"

namespace lexiscope::test {
namespace {

/// A folder may use only those before it.
const QStringList layers{"core/base",   "core/kernels", "core/math",     "core/text",        "core/formats",
                         "core/api",    "core/nn",      "core/analysis", "core/models",      "core/store",
                         "core/jobs",   "core/lessons", "core/bundles",  "resources/derive", "views/pictures",
                         "views/theme", "views/plots",  "views/widgets", "views/pages",      "views/window",
                         "app/cli",     "app/gui"};

/// Why a file may not include that, or nothing if it may.
QString objection(const QString& file, const QString& included) {
    const qsizetype own = layers.indexOf(file.section('/', 0, 1));
    if (own < 0) return "its folder is not a known layer";
    if (layers.indexOf(included.section('/', 0, 1)) > own) return "that is a later layer";
    if (file.startsWith("app/cli") && included.startsWith("views/") && !included.startsWith("views/pictures/"))
        return "the command line needs no display";
    if (file.startsWith("views/") && included.startsWith("core/models/") && included != "core/models/catalogue.h")
        return "pages see capabilities, not models";
    if (file.endsWith(".h") && (included.startsWith("Eigen/") || included == "qcustomplot.h"))
        return "that is too large for a header";
    return {};
}

}  // namespace

class LayersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theRulesCanFail() {
        QVERIFY(!objection("core/text/a.cpp", "core/store/runs.h").isEmpty());
        QVERIFY(!objection("views/pages/a.cpp", "core/models/word2vec/trainer.h").isEmpty());
        QVERIFY(!objection("core/math/a.h", "Eigen/Core").isEmpty());
    }

    void includesPointOnlyDownwards() {
        const QRegularExpression include("#include [\"<](.+)[\">]");
        int files = 0;
        for (const char* top : {"core", "resources", "views", "app"}) {
            for (const auto& entry : std::filesystem::recursive_directory_iterator(Path(SOURCE_FOLDER) / top)) {
                if (entry.path().extension() != ".h" && entry.path().extension() != ".cpp") continue;
                ++files;
                const QString file = entry.path().lexically_relative(SOURCE_FOLDER).c_str();
                const QString source = qString(contentsOf(entry.path()));
                for (const QRegularExpressionMatch& match : include.globalMatch(source)) {
                    const QString reason = objection(file, match.captured(1));
                    QVERIFY2(reason.isEmpty(), qPrintable(file + " includes " + match.captured(1) + ": " + reason));
                }
            }
        }
        QVERIFY(files > 100);
    }
};

LEXISCOPE_SUITE(LayersTest)

}  // namespace lexiscope::test

#include "layers_test.moc"
