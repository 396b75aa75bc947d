#include <QRegularExpression>
#include <QRegularExpressionMatch>
#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "tests/support/suite.h"

namespace lexiscope::test {
namespace {

/// A row of the folder table in docs/architecture.md. It covers its subfolders, unless they have rows of their own.
struct FolderRule {
    QString folder;
    QString limited;      ///< Of the folders that start with this,
    QStringList allowed;  ///< it may include only itself and those that start with one of these.
};

const QStringList commonOnly{"core/models/common/"};
const QStringList noFamily{"core/models/catalogue.h"};

/// A folder may include only the rows above it.
const std::vector<FolderRule> folderTable{
    {"core/platform"},
    {"core/base"},
    {"core/kernels"},
    {"core/math"},
    {"core/text"},
    {"core/formats"},
    {"core/api"},
    {"core/nn"},
    {"core/eval"},
    {"core/models/common"},
    {"core/models/hf"},
    {"core/models/words", "core/models/", commonOnly},
    {"core/models/ngram", "core/models/", commonOnly},
    {"core/models/feedforward", "core/models/", commonOnly},
    {"core/models/recurrent", "core/models/", commonOnly},
    {"core/models/transformer", "core/models/", {"core/models/common/", "core/models/hf/"}},
    {"core/models/tasks"},
    {"core/models/imported"},
    {"core/models"},
    {"core/store", "core/models/"},
    {"core/download"},
    {"core/runs"},
    {"core/queries/common", "core/models/", noFamily},
    {"core/queries/words", "core/models/", noFamily},
    {"core/queries/language", "core/models/", noFamily},
    {"core/queries/attention", "core/models/", noFamily},
    {"core/queries/tasks", "core/models/", noFamily},
    {"core/queries/layers", "core/models/", noFamily},
    {"core/queries/inside", "core/models/", noFamily},
    {"core/queries/knowledge", "core/models/", noFamily},
    {"core/queries/sentences", "core/models/", noFamily},
    {"core/queries/compare", "core/models/", noFamily},
    {"core/queries", "core/models/", noFamily},
    {"core/lessons", "core/models/", noFamily},
    {"core/bundles", "core/models/", noFamily},
    {"resources/derive"},
    {"views/theme", "core/models/"},
    {"views/plots", "core/models/"},
    {"views/widgets", "core/models/"},
    {"views/pages", "core/models/", noFamily},
    {"views/window", "core/models/", noFamily},
    {"app/cli", "views/"},
    {"app/gui"},
};

/// Returns the row that covers a file, or the number of rows.
size_t folderRowOf(const QString& file) {
    return std::ranges::find_if(folderTable,
                                [&](const FolderRule& rule) { return file.startsWith(rule.folder + '/'); }) -
           folderTable.begin();
}

/// Returns the reason why a file may not include another, or nothing if it may.
QString objection(const QString& file, const QString& included) {
    const size_t own = folderRowOf(file);
    if (own == folderTable.size()) return "its folder is not in the table";
    if (file.endsWith(".h") && (included.startsWith("Eigen/") || included == "qcustomplot.h"))
        return "that is too large for a header";
    const size_t other = folderRowOf(included);
    if (other == own || other == folderTable.size()) return {};
    if (other > own) return "that folder is further down the table";
    const FolderRule& rule = folderTable[own];
    const bool allowed =
        std::ranges::any_of(rule.allowed, [&](const QString& start) { return included.startsWith(start); });
    return rule.limited.isEmpty() || !included.startsWith(rule.limited) || allowed ? "" : "its row does not allow that";
}

/// Returns whether a header in angle brackets belongs to an operating system or a processor. Those of the C++ library
/// and of Qt have no extension, and the other libraries are listed.
bool isSystemHeader(const QString& header) {
    static const QRegularExpression library(
        R"(^(archive|archive_entry|hdf5|qcustomplot|zlib|(CLI|fast_float|fmt|libxml|nlohmann|unicode)/.*)\.h(pp)?$)");
    return header == "csignal" || (header.contains('.') && !header.contains(library));
}

using IncludeGraph = std::map<QString, std::set<QString>>;

/// Returns the nodes that lie on a cycle or lead to one.
QStringList nodesInCycles(IncludeGraph graph) {
    for (size_t before = 0; std::exchange(before, graph.size()) != graph.size();) {
        const IncludeGraph left = graph;
        std::erase_if(graph, [&](const auto& node) {
            return std::ranges::none_of(node.second,
                                        [&](const QString& next) { return next != node.first && left.contains(next); });
        });
    }
    QStringList nodes;
    for (const auto& [node, edges] : graph) nodes.push_back(node);
    return nodes;
}

std::map<QString, QString> productSources() {
    std::map<QString, QString> sources;
    for (const char* top : {"core", "resources", "views", "app"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(Path(SOURCE_FOLDER) / top)) {
            if (entry.path().extension() == ".h" || entry.path().extension() == ".cpp")
                sources[qString(entry.path().lexically_relative(SOURCE_FOLDER).generic_string())] =
                    qString(contentsOf(entry.path()));
        }
    }
    return sources;
}

}  // namespace

class LayersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theRulesCanFail() {
        for (const auto& [file, included] : {std::pair{"core/text/a.cpp", "core/store/runs.h"},
                                             {"core/models/transformer/a.cpp", "core/models/tasks/tuning/backbone.h"},
                                             {"core/models/recurrent/elmo/a.cpp", "core/models/ngram/trie.h"},
                                             {"core/models/tasks/tuning/a.cpp", "core/models/catalogue.h"},
                                             {"core/queries/words/a.cpp", "core/models/words/word2vec/word2vec.h"},
                                             {"views/pages/words/a.cpp", "core/models/common/network.h"},
                                             {"core/store/a.cpp", "core/models/catalogue.h"},
                                             {"app/cli/a.cpp", "views/widgets/card.h"},
                                             {"core/elsewhere/a.cpp", "core/base/json.h"},
                                             {"core/math/a.h", "Eigen/Core"}})
            QVERIFY2(!objection(file, included).isEmpty(), file);
        QCOMPARE(nodesInCycles({{"a", {"b", "a"}}, {"b", {"c"}}, {"c", {"a", "d"}}, {"d", {}}}),
                 QStringList({"a", "b", "c"}));
    }

    void onlyThePlatformLayerIncludesSystemHeaders() {
        for (const char* header : {"unistd.h", "sys/mman.h", "windows.h", "mach/mach.h", "omp.h", "csignal"})
            QVERIFY2(isSystemHeader(header), header);
        const QRegularExpression include("# *include *<(.+)>");
        for (const auto& [file, source] : productSources()) {
            for (const QRegularExpressionMatch& match : include.globalMatch(source)) {
                const QString header = match.captured(1);
                const bool isIntrinsics =
                    file.startsWith("core/kernels/simd/") && (header == "immintrin.h" || header == "arm_neon.h");
                QVERIFY2(file.startsWith("core/platform/") || isIntrinsics || !isSystemHeader(header),
                         qPrintable(file + " includes " + header));
            }
        }
    }

    void includesFollowTheFolderTableAndFormNoCycle() {
        const QRegularExpression include("#include [\"<](.+)[\">]");
        IncludeGraph files;
        IncludeGraph folders;
        QStringList objections;
        for (const auto& [file, source] : productSources()) {
            for (const QRegularExpressionMatch& match : include.globalMatch(source)) {
                const QString included = match.captured(1);
                if (const QString reason = objection(file, included); !reason.isEmpty())
                    objections.push_back(file + " includes " + included + ": " + reason);
                files[file].insert(included);
                folders[file.section('/', 0, -2)].insert(included.section('/', 0, -2));
            }
        }
        QVERIFY(files.size() > 100);
        QVERIFY2(objections.isEmpty(), qPrintable(objections.join('\n')));
        QCOMPARE(nodesInCycles(files), QStringList());
        QCOMPARE(nodesInCycles(folders), QStringList());
    }
};

LEXISCOPE_SUITE(LayersTest)

}  // namespace lexiscope::test

#include "layers_test.moc"
