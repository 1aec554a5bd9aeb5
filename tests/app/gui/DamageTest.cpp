#include <QPushButton>
#include <QTextDocument>

#include "tests/support/Files.h"
#include "tests/window/WindowFixture.h"
#include "widgets/common/Strings.h"
#include "widgets/panels/Places.h"

namespace ridgeline::test {
namespace {

class DamageTest : public WindowFixture {
protected:
    void lookAtTheFiles() const {
        QMetaObject::invokeMethod(window->findChild<QTimer*>("watch"), "timeout");
        Job::settle();
    }
    bool hasMessage() const { return window->findChild<StatusStrip*>()->isVisible(); }
};

TEST_F(DamageTest, AChangedFileIsOfferedForReloadingOnce) {
    const auto path = trainingRun().save();
    open(path, "ops");
    lookAtTheFiles();
    EXPECT_FALSE(hasMessage());

    longRun(3, 5).save(path);
    lookAtTheFiles();
    EXPECT_EQ(table().rows.size(), 6);
    click(shown<QPushButton>("reload"));
    EXPECT_EQ(state().trace().devices.size(), 3);
    EXPECT_EQ(window->document()->currentView(), "ops");
    lookAtTheFiles();
    EXPECT_FALSE(hasMessage());

    std::filesystem::remove(path);
    lookAtTheFiles();
    EXPECT_THAT(shown<StatusStrip>()->text().toStdString(), testing::HasSubstr("deleted"));
    click(shown<QPushButton>("dismiss"));
    lookAtTheFiles();
    EXPECT_FALSE(hasMessage());
}

TEST_F(DamageTest, EveryViewSurvivesItsFileBeingEmptied) {
    const auto path = scratchFolder() / "a.xplane.pb";
    runShell(
        fmt::format("'{}' excerpt '{}' -o '{}'", RIDGELINE_CLI, sampleCapture().string(), path.string()));
    open(path);
    writeFile(path, "");
    for (const QString& view : allViewNames()) {
        window->document()->showView(view);
        Job::settle();
    }
    window->document()->showView("ops");
    Job::settle();
    EXPECT_EQ(table().rows.size(), 274);
}

TEST_F(DamageTest, MarkupInNamesStaysTextInEveryView) {
    const std::string name = "<img src=x><b>bold</b>&amp;\x1b[31m";
    Capture capture;
    PlaneWriter tpu = capture.tpu().op(name, name,
                                       {{"tf_op", name + "/" + name + "/dot:"},
                                        {"source", name + ":1"},
                                        {"flops", 9},
                                        {"bytes_accessed", 9}});
    tpu.line("XLA Ops").event(name, 0, 5).event(name, 10, 5);
    capture.plane("/host:CPU").line(name).event(name, 4, 6);
    capture.space.add_warnings(name);
    capture.space.add_hostnames(name);
    open(capture.save());
    press(Qt::Key_Q);
    state().setFocus({analyze(state().trace(), "ops").rows.at(0).subject});
    int shownAsText = 0;
    for (const QString& view : allViewNames()) {
        window->document()->showView(view);
        Job::settle();
        for (const QWidget* widget : window->findChildren<QWidget*>()) {
            EXPECT_FALSE(widget->toolTip().contains("<img")) << view.toStdString();
            const auto* label = qobject_cast<const QLabel*>(widget);
            if (label == nullptr || !label->text().contains("<img")) continue;
            EXPECT_EQ(label->textFormat(), Qt::PlainText) << view.toStdString();
            ++shownAsText;
        }
    }
    EXPECT_GT(shownAsText, 0);
    EXPECT_THAT(inspectorText().toStdString(), testing::HasSubstr("<img src=x><b>bold</b>&amp;"));
}

}  // namespace
}  // namespace ridgeline::test
