"""`tf.keras.applications`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.keras.applications import (
    densenet as densenet, imagenet_utils as imagenet_utils, inception_resnet_v2 as inception_resnet_v2,
    inception_v3 as inception_v3, mobilenet as mobilenet, mobilenet_v2 as mobilenet_v2, nasnet as nasnet,
    resnet as resnet, resnet50 as resnet50, resnet_v2 as resnet_v2, vgg16 as vgg16, vgg19 as vgg19,
    xception as xception,
)
from fuseflow.libraries.keras.applications import (
    DenseNet121 as DenseNet121, DenseNet169 as DenseNet169, DenseNet201 as DenseNet201,
    InceptionResNetV2 as InceptionResNetV2, InceptionV3 as InceptionV3, MobileNet as MobileNet,
    MobileNetV2 as MobileNetV2, NASNetLarge as NASNetLarge, NASNetMobile as NASNetMobile, ResNet101 as ResNet101,
    ResNet101V2 as ResNet101V2, ResNet152 as ResNet152, ResNet152V2 as ResNet152V2, ResNet50 as ResNet50,
    ResNet50V2 as ResNet50V2, VGG16 as VGG16, VGG19 as VGG19, Xception as Xception,
)

__all__ = [
    "DenseNet121", "DenseNet169", "DenseNet201", "InceptionResNetV2", "InceptionV3", "MobileNet", "MobileNetV2",
    "NASNetLarge", "NASNetMobile", "ResNet101", "ResNet101V2", "ResNet152", "ResNet152V2", "ResNet50", "ResNet50V2",
    "VGG16", "VGG19", "Xception", "densenet", "imagenet_utils", "inception_resnet_v2", "inception_v3", "mobilenet",
    "mobilenet_v2", "nasnet", "resnet", "resnet50", "resnet_v2", "vgg16", "vgg19", "xception",
]
