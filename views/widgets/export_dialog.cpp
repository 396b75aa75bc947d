#include "views/widgets/export_dialog.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QTimer>

#include "core/base/strings.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

constexpr QSize previewSize(640, 360);

/// The shape and the format that were last chosen, which the next figure most likely wants too.
std::pair<std::string, std::string> lastExport;

}  // namespace

ExportDialog::ExportDialog(QWidget* parent, Figure& figure, QString title, const QString& caption)
    : QDialog(parent), figure_(figure), title_(std::move(title)) {
    setWindowTitle("Export a figure");
    std::vector<Option> shapes;
    shapes.reserve(figureShapes.size());
    for (const FigureShape& shape : figureShapes) shapes.push_back({shape.name, shape.label});
    shape_ = new Chips("Shape", shapes, [this](const std::string& name) {
        lastExport.first = name;
        record();
    });
    format_ = new Chips("Format", {{"png", "PNG"}, {"svg", "SVG"}, {"pdf", "PDF"}},
                        [](const std::string& name) { lastExport.second = name; });
    shape_->setCurrent(lastExport.first);
    format_->setCurrent(lastExport.second);
    preview_->setAccessibleName("Preview");
    preview_->setAlignment(Qt::AlignCenter);
    preview_->setMinimumSize(previewSize);
    auto* words = new QPlainTextEdit(caption);
    words->setAccessibleName("Caption");
    words->setTabChangesFocus(true);
    words->setFixedHeight(theme().dp(76));
    QPushButton* copyImage = makeButton("Copy image", "", [this] {
        writing_.start([drawing = *drawing_](const Progress&) { return drawing.image(); },
                       [this](const QImage& image) {
                           QApplication::clipboard()->setImage(image);
                           showText(outcome_, "The image is on the clipboard.", "caption");
                       });
    });
    QPushButton* copyCaption = makeButton("Copy caption", "", [this, words] {
        QApplication::clipboard()->setText(words->toPlainText());
        showText(outcome_, "The caption is on the clipboard.", "caption");
    });
    QPushButton* saveButton = makeButton("Save…", "primary", [this] { save(); });
    setLayout(makeColumn({makeRow({shape_, nullptr, format_}, 20),
                          {preview_, 1},
                          words,
                          makeRow({copyImage,
                                   copyCaption,
                                   {outcome_, 1},
                                   nullptr,
                                   makeButton("Close", "", [this] { reject(); }),
                                   saveButton})},
                         10, {16, 16, 16, 16}));
    saveButton->setDefault(true);
    connect(&writing_, &Task::failed, this, [this](const QString& message) { showText(outcome_, message, "error"); });
    record();
}

void ExportDialog::record() {
    drawing_.emplace(figure_, figureShapeNamed(shape_->current()));
    const double ratio = devicePixelRatioF();
    previewing_.start(
        [drawing = *drawing_, ratio](const Progress&) {
            return drawing.image(qRound(ratio * drawing.size().scaled(previewSize, Qt::KeepAspectRatio).width()));
        },
        [this, ratio](QImage image) {
            image.setDevicePixelRatio(ratio);
            preview_->setPixmap(QPixmap::fromImage(image));
        });
}

void ExportDialog::save() {
    const QString suffix = qString(format_->current());
    const std::optional<Path> path = askWhereToExport(this, title_, suffix, suffix.toUpper());
    if (!path) return;
    showText(outcome_, "Saving…", "caption");
    writing_.start(
        [drawing = *drawing_, file = *path](const Progress&) {
            drawing.write(file);
            return true;
        },
        [this](bool) { accept(); });
}

QString fileNameFrom(const std::string& name) {
    return qString(name).replace(QRegularExpression(R"([/\\:*?"<>|\p{Cc}])"), "-");
}

std::optional<Path> askWhereToExport(QWidget* parent, const QString& title, const QString& suffix,
                                     const QString& description) {
    const QString stem =
        title.toLower().replace(QRegularExpression(R"([^\p{L}\p{N}]+)"), " ").trimmed().replace(' ', '-');
    QFileDialog dialog(parent, "Export", stem + '.' + suffix, QString("%1 (*.%2)").arg(description, suffix));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    if (dialog.exec() != QDialog::Accepted) return std::nullopt;
    return dialog.selectedFiles().front().toStdString();
}

}  // namespace lexiscope
